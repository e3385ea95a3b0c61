import { join } from 'node:path';
import { bookkeeper } from '../../main/usage/bookkeeper.ts';
import { importLogs } from '../../main/usage/import-logs.ts';
import { openUsage } from '../../main/usage/schema.ts';
import { usageRequests } from '../../shared/usage.ts';
import { tempFolder, tempHome, writeFiles } from '../support/repo.ts';
import { jsonl } from './logs.ts';

/** The bookkeeper in this process, on real stores, with a folder of logs. */
export function openDesk(home = tempHome()) {
  const db = openUsage(home);
  const handlers = { ...bookkeeper(home, db), importLogs: ({ path }) => importLogs(home, path, handlers.readFiles) };
  const folder = tempFolder();
  const call = async (method, params = {}) => handlers[method](usageRequests[method].parse(params));
  const ledger = (params = {}) => call('usage', params);
  return {
    home,
    folder,
    call,
    ledger,
    path: (name: string) => join(folder, name),
    /** Writes these files, as lines or as bytes, and imports the whole folder. */
    read(files = {}) {
      for (const [name, lines] of Object.entries(files))
        writeFiles(folder, { [name]: Array.isArray(lines) ? jsonl(lines) : lines });
      return call('importLogs', { path: folder });
    },
    async counts() {
      const { cloud } = await ledger();
      return {
        input: cloud.input_tokens,
        cached: cloud.cached_input_tokens,
        written: cloud.cache_write_tokens,
        output: cloud.output_tokens,
        reasoning: cloud.reasoning_tokens ?? 0,
      };
    },
    turns: async () => Object.fromEntries((await call('turns')).map((turn) => [turn.id, turn])),
    [Symbol.dispose]: () => db.close(),
  };
}
