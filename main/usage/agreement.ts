import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Agreement } from '../../shared/usage.ts';
import type { Database } from '../store/database.ts';

const READ_AND_BOUND = ['files', 'parts', 'responses', 'tallies', 'parents', 'own_calls', 'other_work', 'bindings'];

/** Where Codex and Claude Code keep their logs. Nothing is looked at to say so. */
export function usualFolders(): string[] {
  const codex = process.env.CODEX_HOME || resolve(homedir(), '.codex');
  const claude = process.env.CLAUDE_CONFIG_DIR || resolve(homedir(), '.claude');
  return [resolve(codex, 'sessions'), resolve(codex, 'archived_sessions'), resolve(claude, 'projects')];
}

export function agreementOf(db: Database): Agreement {
  return { folders: db.sql<string>('SELECT path FROM folders').pluck().all(), usual_folders: usualFolders() };
}

export function allow(db: Database, folders: string[] = usualFolders()): Agreement {
  db.durably(() => {
    for (const folder of folders) db.sql('INSERT OR IGNORE INTO folders VALUES (?)').run(resolve(folder));
  });
  return agreementOf(db);
}

export function revoke(db: Database, forget: boolean): Agreement {
  db.durably(() => {
    for (const table of ['folders', ...(forget ? READ_AND_BOUND : [])]) db.sql(`DELETE FROM ${table}`).run();
  });
  // Deleted rows would otherwise linger in the file's free pages.
  if (forget) db.sql('VACUUM').run();
  return agreementOf(db);
}
