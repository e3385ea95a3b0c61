import { Store } from '../../main/store/store.ts';
import type { Dock } from '../support/dock.ts';

const HOUR_MS = 3_600_000;

/** Stores `count` rejected copies of a job that really ran, named "Old job 1" onwards. The last is the newest. */
export function storeHistory({ installation }: Dock, modelledOn: string, count: number) {
  const store = new Store(installation.home);
  const job = store.jobs.get(modelledOn);
  store.db.transaction(() => {
    for (let number = 1; number <= count; number++) {
      const at = Date.now() - (count + 1 - number) * HOUR_MS;
      const times = { created_at: at, started_at: at, ended_at: at };
      const name = { id: `old${number}`, objective: `Old job ${number}.` };
      store.jobs.add(
        { ...job, receipt: { ...job.receipt, ...times, ...name, review: 'rejected', integration: 'none' } },
        name.id,
      );
    }
  });
  store.db.close();
}
