// Cloud requests that one slow job costs, counted at a scripted endpoint, for each real coding agent side by side.
// Usage: node bench/supervisors.ts [SECONDS], by default 300.
import { startDelegation } from '../test/support/delegation.ts';
import { claudeProgram, codexProgram } from '../test/support/npm-program.ts';
import { REAL_AGENTS, type RealAgent } from '../test/support/real-agents.ts';

const MOST_REQUESTS = 3;
const localDelayMs = 1000 * Number(process.argv[2] ?? 300);

async function measure(client: string, agent: RealAgent, heedsAdvice: boolean) {
  const { run, stop, cloud, user, repo } = await startDelegation(agent, { localDelayMs, heedsAdvice });
  try {
    await run();
    const [job] = (await user.cli(repo, 'jobs', '--json')).json;
    const requests = cloud.requests.length;
    if (job.integration !== 'applied' || (heedsAdvice && requests > MOST_REQUESTS)) process.exitCode = 1;
    const seconds = Math.round((job.ended_at - job.started_at) / 1000);
    return { client, job: job.integration, seconds, requests, 'input tokens': cloud.totals().input_tokens };
  } finally {
    await stop();
  }
}

await Promise.all([codexProgram(), claudeProgram()]);
console.table(
  await Promise.all([
    ...Object.entries(REAL_AGENTS).map(([client, agent]) => measure(client, agent, true)),
    measure('Control: strict code mode, advice ignored', REAL_AGENTS['Codex in strict code mode'], false),
  ]),
);
console.log(`The goal is at most ${MOST_REQUESTS} requests, but for the control. A token is four bytes of a request.`);
