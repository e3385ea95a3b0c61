import type { Handlers, Parsed, Results } from '../../shared/api.ts';
import type { UsageResults } from '../../shared/usage.ts';
import { readConfig, readRepoConfig } from '../config/settings.ts';
import { askBookkeeper } from '../usage/ask.ts';
import type { BookMethod } from '../usage/bookkeeper.ts';
import { forecast } from '../usage/forecast.ts';
import { chooseModel } from './intake/choose-model.ts';
import type { Services } from './services.ts';

export function usageHandlers(
  { home, store, repos, models }: Services,
  stopping: AbortSignal,
): Handlers<keyof UsageResults> {
  const ask =
    <M extends BookMethod>(method: M) =>
    (request: Parsed<M>): Promise<Results[M]> =>
      askBookkeeper(home, method, request, stopping);

  // Imports take turns, and none is still writing once the user has been told that all is forgotten.
  let last: Promise<unknown> = Promise.resolve();
  const askInTurn =
    <M extends BookMethod>(method: M) =>
    (request: Parsed<M>): Promise<Results[M]> => {
      const answer = last.then(() => ask(method)(request));
      last = answer.catch(() => {});
      return answer;
    };

  return {
    usage: ask('usage'),
    turns: ask('turns'),
    bindTurns: ask('bindTurns'),
    unbindTurns: ask('unbindTurns'),
    importLogs: askInTurn('importLogs'),
    allowLogs: askInTurn('allowLogs'),
    revokeLogs: askInTurn('revokeLogs'),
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
