import { reasonOf } from '../../shared/fault.ts';
import type { Imported } from '../../shared/usage.ts';
import type { Database } from '../store/database.ts';
import type { LogFile } from './logs/find-logs.ts';
import { readLog } from './logs/read-log.ts';
import { Recorder } from './recorder.ts';

/** Reads each file on from its bookmark. One that cannot be read is reported, and the others still count. */
export async function readFiles(db: Database, files: LogFile[]): Promise<Imported> {
  const imported: Imported = { logs: 0, changed: 0, bytes: 0, unreadable_lines: 0, skipped: [] };
  const recorder = new Recorder(db);
  db.sql('PRAGMA cache_size = -12000').run();

  for (const file of files) {
    const last = db.sql<string>('SELECT bookmark FROM files WHERE path = ?').pluck().get(file.path);
    try {
      const { bookmark, bytes, unreadableLines } = await readLog(file, JSON.parse(last ?? 'null'), recorder);
      // A log whose first line is still being written gets the benefit of the doubt.
      const isLog = bookmark.memory !== null || bookmark.offset === 0;
      const row = [file.path, file.size, file.modified, +isLog, JSON.stringify(bookmark)];
      recorder.write('INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)', ...row);
      if (!isLog) continue;
      imported.changed = ++imported.logs;
      imported.bytes += bytes;
      imported.unreadable_lines += unreadableLines;
    } catch (error) {
      // A full disk or a damaged store is no fault of the file.
      if ((error as NodeJS.ErrnoException).code?.startsWith('SQLITE')) throw error;
      imported.skipped.push({ path: file.path, why: reasonOf(error).message });
    }
  }
  recorder.flush();
  return imported;
}
