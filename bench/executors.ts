// The example under each executor, with an instant model: the first job, which installs the agent, and later ones.
// Usage: node bench/executors.ts
import { MOVES, shortestFix } from '../test/executors/moves.ts';
import { CHECK, exampleRepo, FIX, OBJECTIVE } from '../test/support/example.ts';
import { startScriptedModel } from '../test/support/scripted-model.ts';
import { newUser } from '../test/support/user.ts';
import { promptTokens, uncachedTokens } from './peers/tokens.ts';

const LATER_JOBS = 3;
const ROUTES = { native: [FIX], opencode: shortestFix(MOVES.opencode), openhands: shortestFix(MOVES.openhands) };

const rows: Record<string, object> = {};
for (const [executor, route] of Object.entries(ROUTES)) {
  const model = await startScriptedModel((_, index) => route[index % route.length]);
  const [user, repo] = [newUser(model.profile('scripted', { backend: 'openai', executor })), exampleRepo()];
  const seconds: number[] = [];
  try {
    for (let job = 0; job <= LATER_JOBS; job++) {
      const { json } = await user.cli(repo, 'run', OBJECTIVE, '--check', CHECK, '--json');
      if (json.verification !== 'passed') throw new Error(`${executor}: ${json.reason.message}`);
      seconds.push((json.ended_at - json.started_at) / 1000);
    }
  } finally {
    await user.stop().then(model.stop);
  }
  const requests = model.requests.slice(0, route.length).map(({ body }) => body);
  rows[executor] = {
    'first job, s': seconds[0],
    'best later job, s': Math.min(...seconds.slice(1)),
    requests: requests.length,
    'first prompt': promptTokens(requests.slice(0, 1)),
    'prompt tokens': promptTokens(requests),
    uncached: uncachedTokens(requests),
  };
}
console.table(rows);
