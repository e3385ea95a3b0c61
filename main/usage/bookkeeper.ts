import { join } from 'node:path';
import type { Handlers } from '../../shared/api.ts';
import type { UsageResults } from '../../shared/usage.ts';
import type { Home } from '../platform/home.ts';
import { type Database, openDatabase } from '../store/database.ts';
import { agreementOf, allow, revoke } from './agreement.ts';
import type { Books } from './books.ts';
import { importFolders, importPath } from './import-logs.ts';
import { migrations } from './schema.ts';

export type BookMethod = Exclude<keyof UsageResults, 'forecast'>;

export function openUsage(home: Home): Database {
  return openDatabase(join(home.dir, 'usage.db'), migrations);
}

/** Answers the calls that concern usage.db. It only reads the main store. */
export function bookkeeper(home: Home, db: Database): Handlers<BookMethod> {
  async function withBooks<T>(work: (books: Books) => T): Promise<T> {
    const [{ Books }, { Store }] = await Promise.all([import('./books.ts'), import('../store/store.ts')]);
    const store = new Store(home).db;
    try {
      return work(new Books(db, store));
    } finally {
      store.close();
    }
  }

  return {
    importLogs: ({ path }) => (path ? importPath(db, path) : importFolders(db, agreementOf(db).folders)),
    allowLogs: ({ folders }) => allow(db, folders),
    revokeLogs: ({ forget }) => revoke(db, forget),
    usage: (request) => withBooks((books) => books.ledger(request)),
    turns: (request) => withBooks((books) => books.turns(request)),
    bindTurns: (request) => withBooks((books) => books.bind(request)),
    unbindTurns: (request) => withBooks((books) => books.unbind(request)),
  };
}
