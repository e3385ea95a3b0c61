import type { Handlers } from '../../shared/api.ts';
import type { UsageResults } from '../../shared/usage.ts';
import { readConfig, readRepoConfig } from '../config/settings.ts';
import type { Services } from '../job/services.ts';
import { Turns } from '../platform/turns.ts';
import { forecast } from '../usage/forecast.ts';
import { remote } from '../usage/remote.ts';
import { chooseModel } from './intake/choose-model.ts';

export function usageHandlers(
  { home, store, repos, models }: Services,
  stopping: AbortSignal,
): Handlers<keyof UsageResults> {
  // Writers take turns, so that no import is still writing once the user has been told that all is forgotten.
  const writers = new Turns();
  const inTurn =
    <Request, Result>(work: (request: Request) => Promise<Result>) =>
    (request: Request): Promise<Result> =>
      writers.take(() => work(request));

  return {
    usage: remote(home, 'usage', stopping),
    turns: remote(home, 'turns', stopping),
    bindTurns: inTurn(remote(home, 'bindTurns', stopping)),
    unbindTurns: inTurn(remote(home, 'unbindTurns', stopping)),
    allowLogs: inTurn(remote(home, 'allowLogs', stopping)),
    revokeLogs: inTurn(remote(home, 'revokeLogs', stopping)),
    importLogs: inTurn(async ({ path }) => {
      const { importLogs } = await import('../usage/import-logs.ts');
      return importLogs(home, path, remote(home, 'readFiles', stopping));
    }),
    async forecast({ model, kind, repo }) {
      const config = await readConfig(home);
      // Outside a repository there is simply no repository's default.
      const root = repo && (await repos.findRoot(repo).catch(() => null));
      const settings = root ? await readRepoConfig(root) : null;
      const { name } = chooseModel({
        override: model,
        selection: store.setting('selected_model'),
        repository: settings?.default_model,
        default: config.default_model,
      });
      // A configured profile has a history even while its server is down.
      const profile =
        name !== null && Object.hasOwn(config.models, name)
          ? { ...config.models[name], name }
          : await models.resolve(config, name);
      return forecast(store.db, { name: profile.name, weights: profile.model ?? null, kind: kind ?? null });
    },
  };
}
