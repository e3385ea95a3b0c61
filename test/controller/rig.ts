import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startHost } from '../../main/host.ts';
import { CHECK, exampleRepo, OBJECTIVE } from '../support/example.ts';
import { type Script, startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';

process.env.UNDERSTUDY_DISCOVER = '';

export const by = { via: 'script' } as const;

/** The real controller in this process, on a real store, repository and sandbox, with a scripted model. */
export async function startRig(script: Script, { files = {}, config = '', profile = {} } = {}) {
  const model = await startScriptedModel(script);
  const user = newUser(
    `default_model = "scripted"\n${config}\n${model.profile('scripted', profile)}${model.profile('other')}`,
  );
  const repo = exampleRepo(files);
  let host = await startHost(user.home, 'headless');
  onTestFinished(async () => {
    await host.close();
    await model.stop();
  });

  const call = (method, params = {}) => host.call(method, params);
  const submitAll = (tasks, more = {}) =>
    call('submit', {
      repo,
      by,
      tasks: tasks.map((task) => ({ objective: OBJECTIVE, checks: [CHECK], ...task })),
      ...more,
    });
  const submit = async (task = {}, more = {}) => (await submitAll([task], more))[0];
  const wait = async ({ id }) => (await call('wait', { ids: [id] }))[0];
  const decide = async (receipt, decision = {}, actor = by) => {
    const decisions = [{ id: receipt.id, decision: 'accept', hash: receipt.candidate?.hash, ...decision }];
    return (await call('review', { decisions, by: actor }))[0];
  };
  return {
    model,
    user,
    repo,
    call,
    submit,
    submitAll,
    wait,
    decide,
    run: async (task = {}) => wait(await submit(task)),
    receipt: async ({ id }) => (await call('job', { id })).receipt,
    events: async ({ id }, type) => (await call('log', { id })).filter((event) => event.type === type),
    read: (path) => readFileSync(join(repo, path), 'utf8'),
    async restart(meanwhile = () => {}) {
      await host.close();
      await meanwhile();
      host = await startHost(user.home, 'headless');
    },
  };
}
