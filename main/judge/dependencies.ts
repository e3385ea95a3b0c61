// A sandbox's Node and Python packages are prepared once, from the manifests as they were.
import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Edit } from './reading/edits.ts';

const ASKS_FOR_PACKAGES = /dependenc|overrides|resolutions|^requires$/i;

function declared(data: unknown): unknown[] {
  if (typeof data !== 'object' || data === null) return [];
  return Object.entries(data).flatMap(([key, value]) => (ASKS_FOR_PACKAGES.test(key) ? [key, value] : declared(value)));
}

export function changesDependencies({ path, before, after, hunks }: Edit): boolean {
  const name = posix.basename(path);
  const changed = hunks.flatMap(({ added, removed }) => [...added, ...removed]);
  if (/^requirements.*\.txt$/.test(name)) return changed.some((line) => /^\s*[^#\s]/.test(line));
  if (/^setup\.(?:py|cfg)$/.test(name))
    return changed.some((line) => /require|\w\s*[<>=~!]=\s*\d|^\s*["']?[\w.-]+["']?,?\s*$/.test(line));
  if (name !== 'package.json' && name !== 'pyproject.toml') return false;
  const parse = (text: string): unknown => (name === 'package.json' ? JSON.parse(text) : parseToml(text));
  try {
    const [old, now] = [before, after].map((text) => JSON.stringify(declared(text ? parse(text) : {})));
    return old !== now;
  } catch {
    return true;
  }
}
