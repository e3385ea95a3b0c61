import picomatch from 'picomatch';

/** Matches repository paths. A glob also matches itself as a plain path, and all below it as a folder. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const plain = globs.map((glob) => glob.replace(/\/+$/, ''));
  const matches = picomatch(
    plain.flatMap((glob) => (glob === '.' ? '**' : [glob, `${glob}/**`])),
    { dot: true },
  );
  return (path) => plain.some((glob) => path === glob || path.startsWith(`${glob}/`)) || matches(path);
}
