import { CHECK, exampleRepo, FIX, OBJECTIVE } from './example.ts';
import type { RealAgent } from './real-agents.ts';
import { startScriptedCloud } from './scripted-cloud.ts';
import { startScriptedModel } from './scripted-model.ts';
import { promptFor, supervise } from './scripted-supervisor.ts';
import { newUser } from './user.ts';

/** A user who has a real coding agent, connects it, and asks it to delegate the example. */
export async function startDelegation(agent: RealAgent, { localDelayMs = 0, heedsAdvice = true } = {}) {
  const local = await startScriptedModel([{ text: FIX, delayMs: localDelayMs }]);
  const cloud = await startScriptedCloud((request) => supervise(request, heedsAdvice));
  const user = newUser(local.profile());
  const repo = exampleRepo();
  return {
    cloud,
    user,
    repo,
    /** Returns the agent's last message, which is the last result that its model saw. */
    async run() {
      agent.prepare(user.env, cloud.url);
      const { status, stderr } = await user.cli(repo, 'connect', agent.name);
      if (status !== 0) throw new Error(stderr);
      return JSON.parse(await agent.run(user.env, cloud.url, repo, promptFor(repo, OBJECTIVE, CHECK)));
    },
    stop: () => Promise.all([user.stop(), local.stop(), cloud.stop()]),
  };
}
