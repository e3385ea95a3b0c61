import type { Parsed } from '../../shared/api.ts';
import type { Agreement, Imported, Ledger, Turn } from '../../shared/usage.ts';
import type { Home } from '../platform/home.ts';
import type { Database } from '../store/database.ts';
import { Store } from '../store/store.ts';
import { allow, revoke } from './agreement.ts';
import { Books } from './books.ts';
import type { LogFile } from './logs/find-logs.ts';
import { readFiles } from './read-files.ts';

/** All that changes usage.db, or reads much of it. */
export interface Bookkeeper {
  readFiles(files: LogFile[]): Promise<Imported>;
  allowLogs(request: Parsed<'allowLogs'>): Agreement;
  revokeLogs(request: Parsed<'revokeLogs'>): Agreement;
  usage(request: Parsed<'usage'>): Ledger;
  turns(request: Parsed<'turns'>): Turn[];
  bindTurns(request: Parsed<'bindTurns'>): Turn[];
  unbindTurns(request: Parsed<'unbindTurns'>): Turn[];
}

export function bookkeeper(home: Home, db: Database): Bookkeeper {
  function withBooks<T>(work: (books: Books) => T): T {
    const store = new Store(home).db;
    try {
      return work(new Books(db, store));
    } finally {
      store.close();
    }
  }

  return {
    readFiles: (files) => readFiles(db, files),
    allowLogs: ({ folders }) => allow(db, folders),
    revokeLogs: ({ forget }) => revoke(db, forget),
    usage: (request) => withBooks((books) => books.ledger(request)),
    turns: (request) => withBooks((books) => books.turns(request)),
    bindTurns: (request) => withBooks((books) => books.bind(request)),
    unbindTurns: (request) => withBooks((books) => books.unbind(request)),
  };
}
