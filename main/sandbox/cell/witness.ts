import type { FileEntry } from '../../../shared/candidate.ts';
import { listed } from './files.ts';
import { quote, type Shell } from './shell.ts';

/** Null expects that nothing is there. */
type Expected = Map<string, Pick<FileEntry, 'hash' | 'mode'> | null>;

/**
 * Call before the commands. What it returns names the paths below `dir` that no longer hold the expected bytes,
 * or that were rewritten and put back in between.
 */
export async function witness(shell: Shell, dir: string, expected: Expected): Promise<() => Promise<string[]>> {
  const present = [...expected.keys()].filter((path) => expected.get(path));
  const before = await changeTimes(shell, dir, present);
  return async () => {
    const different = new Set(await findDifferent(shell, dir, expected));
    const after = await changeTimes(
      shell,
      dir,
      present.filter((path) => !different.has(path)),
    );
    const rewritten = (path: string): boolean => after.has(path) && after.get(path) !== before.get(path);
    return [...expected.keys()].filter((path) => different.has(path) || rewritten(path));
  };
}

/** No program can set a change time back. */
async function changeTimes(shell: Shell, dir: string, paths: string[]): Promise<Map<string, string | undefined>> {
  if (paths.length === 0) return new Map();
  const reply = await shell.ask(`(cd ${quote(dir)}; format='-c %z'; [ -d /proc/self ] || format='-f %Fc'
    ${listed(paths)} | xargs -0 stat $format --; :)`);
  const lines = reply.split('\n');
  return new Map(paths.map((path, index) => [path, lines[index]]));
}

async function findDifferent(shell: Shell, dir: string, expected: Expected): Promise<string[]> {
  if (expected.size === 0) return [];
  const paths = [...expected.keys()];
  // One letter a path, then one line for each regular file, in order, then one for each link.
  const reply = await shell.ask(`(cd ${quote(dir)} 2>/dev/null || exit 0
    set -- ${paths.map((path) => quote(`./${path}`)).join(' ')}
    sum=sha256sum; command -v $sum >/dev/null || sum='shasum -a 256'
    kind() { if [ -L "$1" ]; then k=l; elif [ -f "$1" ] && [ -r "$1" ]; then k=f; elif [ -e "$1" ]; then k=o; else k=n; fi; }
    for p; do kind "$p"; printf $k; done; echo
    for p; do kind "$p"; [ $k != f ] || printf '%s\\0' "$p"; done | xargs -0 -r $sum
    for p; do [ ! -L "$p" ] || printf %s "$(readlink "$p")" | $sum; done)`);
  const kinds = reply.slice(0, paths.length);
  const hashes = [...reply.slice(paths.length).matchAll(/^\\?([0-9a-f]{64}) /gm)].map((match) => match[1]);
  const inOrder = ['f', 'l'].flatMap((kind) => paths.filter((_, index) => kinds[index] === kind));
  const found = new Map(inOrder.map((path, index) => [path, hashes[index]]));
  return paths.filter((path, index) => {
    const entry = expected.get(path);
    if (!entry) return kinds[index] !== 'n';
    return kinds[index] !== (entry.mode === 'symlink' ? 'l' : 'f') || found.get(path) !== entry.hash;
  });
}
