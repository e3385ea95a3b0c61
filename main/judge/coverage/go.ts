// What a coverage run must know of Go: its names for tests and for files.
import { posix } from 'node:path';
import type { Snapshot } from '../../platform/tree.ts';
import { readText } from '../reading/edits.ts';
import type { TestResult } from '../runs/results.ts';

export interface GoModule {
  name: string;
  folder: string;
}

/** The longest name first, as one module may lie within another. */
export async function findModules(snapshot: Snapshot): Promise<GoModule[]> {
  const modules: GoModule[] = [];
  for (const path of snapshot.where((each) => posix.basename(each) === 'go.mod')) {
    const name = /^module\s+"?([\w./~-]+)/m.exec(await readText(snapshot, path))?.[1];
    if (name) modules.push({ name, folder: posix.dirname(path) });
  }
  return modules.sort((a, b) => b.name.length - a.name.length);
}

export function goFlags(modules: GoModule[], aux: string): string {
  const packages = modules.map(({ name }) => `${name}/...`).join(',');
  return `'-exec=sh "${aux}/cover-binary.sh"' -vet=off -covermode=atomic -coverpkg=${packages}`;
}

/** For each test, its package's folder and the `-run` pattern. A test that failed for its subtests is left to them. */
export function goPatterns(tests: TestResult[]): string {
  const leaves = tests.filter(({ id }) => !tests.some((other) => other.id.startsWith(`${id}/`)));
  const lines = leaves.map(({ id, file }) => {
    const names = (file === '.' ? id : id.slice(`${file}/`.length)).split('/');
    return `${file}\t${names.map((name) => `^${name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`).join('/')}\n`;
  });
  return lines.join('');
}

/** A profile names a file by its import path. */
export function goPath(imported: string, modules: GoModule[]): string {
  const found = modules.find(({ name }) => imported.startsWith(`${name}/`));
  return found ? posix.join(found.folder, imported.slice(found.name.length)) : imported;
}
