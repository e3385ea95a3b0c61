import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fs } from './disk.ts';
import { git } from './git.ts';

export interface Sides<T> {
  base: T;
  ours: T;
  theirs: T;
}

/** Its exit status counts the conflicts, up to 127. */
const STATUSES = Array.from({ length: 128 }, (_, conflicts) => conflicts);
const CONFLICT = /^<+ ours\n([^|]*)\|+ base\n([^=]*)=+\n([^>]*)>+ theirs\n/m;

/**
 * `git merge-file` on any lists: the stretches that merged, and the conflicts between them. Git is given a number for
 * each distinct item, so no encoding, line ending or conflict marker in a file can mislead it or us.
 */
export async function mergeFile<T>(sides: Sides<T[]>): Promise<(T[] | Sides<T[]>)[]> {
  const items = [...new Set([...sides.base, ...sides.ours, ...sides.theirs])];
  const numbers = new Map(items.map((item, number) => [item, `${number}\n`]));
  const itemsIn = (text: string): T[] => (text.match(/\d+/g) ?? []).map((number) => items[Number(number)] as T);
  const names = ['ours', 'base', 'theirs'] as const;
  const dir = fs.mkdtempSync(join(tmpdir(), 'understudy-merge-'));
  try {
    for (const name of names) fs.writeFileSync(join(dir, name), sides[name].map((item) => numbers.get(item)).join(''));
    const { stdout } = await git(dir, ['merge-file', '--stdout', '--diff3', ...names], { accepted: STATUSES });
    const parts = stdout.toString().split(CONFLICT).map(itemsIn);
    return parts.flatMap((merged, at) => {
      if (at % 4 !== 0) return [];
      const [ours, base, theirs] = parts.slice(at + 1, at + 4);
      return ours && base && theirs ? [merged, { base, ours, theirs }] : [merged];
    });
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}
