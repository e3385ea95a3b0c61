import { existsSync, realpathSync } from 'node:fs';
import { Fault, reasonOf } from '../../shared/fault.ts';
import type { Imported } from '../../shared/usage.ts';
import type { Database } from '../store/database.ts';
import { findLogs, type LogFile } from './logs/find-logs.ts';
import type { Bookmark } from './logs/read-log.ts';
import { Recorder } from './recorder.ts';

interface Known extends Omit<LogFile, 'path'> {
  is_log: number;
  bookmark: string;
}

/** Reads what is new under `roots`. A file that cannot be read is reported, and the others still count. */
async function importLogs(db: Database, roots: string[]): Promise<Imported> {
  const imported: Imported = { logs: 0, changed: 0, bytes: 0, unreadable_lines: 0, skipped: [] };
  const recorder = new Recorder(db);
  const skip = (path: string, error: unknown): void => {
    // A full disk or a damaged store is no fault of the file.
    if ((error as NodeJS.ErrnoException).code?.startsWith('SQLITE')) throw error;
    imported.skipped.push({ path, why: reasonOf(error).message });
  };

  async function read(file: LogFile, last: Bookmark | null): Promise<boolean> {
    // Most imports find nothing new, and are over sooner than the readers would load.
    const { readLog } = await import('./logs/read-log.ts');
    const { bookmark, bytes, unreadableLines } = await readLog(file, last, recorder);
    // A log whose first line is still being written gets the benefit of the doubt.
    const isLog = bookmark.memory !== null || bookmark.offset === 0;
    const row = [file.path, file.size, file.modified, +isLog, JSON.stringify(bookmark)];
    recorder.write('INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)', ...row);
    if (!isLog) return false;
    imported.changed++;
    imported.bytes += bytes;
    imported.unreadable_lines += unreadableLines;
    return true;
  }

  db.sql('PRAGMA cache_size = -24000').run();
  for (const root of roots) {
    for (const file of findLogs(root, skip)) {
      const known = db.sql<Known>('SELECT size, modified, is_log, bookmark FROM files WHERE path = ?').get(file.path);
      if (known?.size === file.size && known.modified === file.modified) imported.logs += known.is_log;
      else if (await read(file, known ? JSON.parse(known.bookmark) : null).catch((error) => skip(file.path, error)))
        imported.logs++;
    }
  }
  recorder.flush();
  return imported;
}

/** A path that the user named, where finding no log is a mistake. */
export async function importPath(db: Database, path: string): Promise<Imported> {
  const remedy = 'Name a Codex rollout, a Claude Code transcript, or a folder of them.';
  if (!existsSync(path)) throw new Fault('no-logs', 'user', `${path} does not exist.`, remedy);
  const imported = await importLogs(db, [realpathSync(path)]);
  if (imported.logs > 0) return imported;
  const [skipped] = imported.skipped;
  const cause = skipped
    ? `${skipped.path} cannot be read: ${skipped.why}.`
    : `${path} holds no log of Codex or Claude Code.`;
  throw new Fault('no-logs', 'user', cause, remedy);
}

/** Folders that the user agreed to, which need not exist yet. */
export function importFolders(db: Database, folders: string[]): Promise<Imported> {
  // One file has one name, however it is reached.
  return importLogs(db, [...new Set(folders.filter(existsSync).map((folder) => realpathSync(folder)))]);
}
