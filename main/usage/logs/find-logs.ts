import { readdirSync, statSync } from 'node:fs';
import { sep } from 'node:path';

export interface LogFile {
  path: string;
  size: number;
  modified: number;
}

/** Links are not followed out of a folder: the user agreed to what is in it. */
export function* findLogs(path: string, onError: (path: string, error: unknown) => void): Generator<LogFile> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) yield { path, size: stats.size, modified: stats.mtimeMs };
    if (!stats?.isDirectory()) return;
    const entries = readdirSync(path, { withFileTypes: true });
    const names = new Set(entries.map(({ name }) => name));
    // While both exist, the plain file is the one that grows.
    const isLog = (name: string): boolean =>
      name.endsWith('.jsonl') || (name.endsWith('.jsonl.zst') && !names.has(name.slice(0, -'.zst'.length)));
    for (const entry of entries) {
      if (entry.isDirectory() || (entry.isFile() && isLog(entry.name)))
        yield* findLogs(path + sep + entry.name, onError);
    }
  } catch (error) {
    onError(path, error);
  }
}
