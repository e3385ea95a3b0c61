import picomatch from 'picomatch';

/** A pattern's own parentheses, as in `*.ts?(x)` or `(a|b)`; brackets; or a character that picomatch would misread. */
const SPECIAL =
  /(?<group>[?*+@!]\([^/]*\)|\([^/()]*\|[^/()]*\))|(?<brackets>\[\[[^/[\]]+\]\]|\[[^/[\]]+\])|[()[\]"|+^$]/g;

function literal(text: string): string {
  return text.replace(/\W/g, '\\$&');
}

/** `[id]` may be a folder of that name or one of two letters. It is both, unless a real path settles it. */
function patternOf(glob: string, files?: ReadonlyMap<string, unknown>): string {
  return glob.replace(SPECIAL, (text, group, brackets) => {
    if (group) return text;
    const hasBackwardRange = [...text.matchAll(/([^[])-([^\]])/g)].some(([, from = '', to = '']) => from > to);
    if (!brackets || hasBackwardRange || files?.keys().some((path) => path.includes(text))) return literal(text);
    return `@(${literal(text)}|${text.replace('[!', '[^')})`;
  });
}

/**
 * Matches repository paths from the root. A glob also matches itself as a plain path, and all below it as a folder.
 * Give the repository's `files` where matching too much does harm.
 */
export function matcher(globs: readonly string[], files?: ReadonlyMap<string, unknown>): (path: string) => boolean {
  const plain = globs.map((glob) => glob.replace(/^\/|\/+$/g, ''));
  const matches = picomatch(
    plain.map((glob) => patternOf(glob, files)).flatMap((glob) => (glob === '.' ? '**' : [glob, `${glob}/**`])),
    { dot: true },
  );
  return (path) => plain.some((glob) => path === glob || path.startsWith(`${glob}/`)) || matches(path);
}

/** As in .gitignore, a glob with no slash before its end holds in every folder. */
export function inEveryFolder(glob: string): string {
  return /^\.\/?$|\/./.test(glob) ? glob : `**/${glob}`;
}
