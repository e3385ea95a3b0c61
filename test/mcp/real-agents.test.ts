import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { run } from '../../bin/runtime/programs.js';
import { connect } from '../../main/api/client.ts';
import { startDelegation } from '../support/delegation.ts';
import { FIXED_LINE } from '../support/example.ts';
import { ccusageProgram, claudeProgram, codexProgram } from '../support/npm-program.ts';
import { REAL_AGENTS } from '../support/real-agents.ts';

beforeAll(() => Promise.all([codexProgram(), claudeProgram(), ccusageProgram()]).then(() => {}), 600_000);

/** In the ledger's terms, where input includes what was read from and written to the cache. */
async function ccusageTotals(agent, { PATH, HOME, CODEX_HOME, CLAUDE_CONFIG_DIR }) {
  const [program, ...args] = await ccusageProgram();
  const options = { cwd: HOME, env: { PATH, HOME, CODEX_HOME, CLAUDE_CONFIG_DIR } };
  const { totals } = JSON.parse(await run(program, [...args, agent, 'daily', '--json', '--offline'], options));
  return {
    input_tokens: totals.inputTokens + totals.cacheCreationTokens + totals.cacheReadTokens,
    cached_input_tokens: totals.cacheReadTokens,
    output_tokens: totals.outputTokens,
  };
}

test.each(Object.entries(REAL_AGENTS))(
  '%s delegates and applies in three requests, and its log adds up to what the endpoint reported',
  { timeout: 180_000 },
  async (client, agent) => {
    const delegation = await startDelegation(agent);
    const { cloud, user, repo } = delegation;
    onTestFinished(async () => void (await delegation.stop()));

    const { jobs } = await delegation.run();
    expect(jobs).toMatchObject([{ verification: 'passed', review: 'accepted', integration: 'applied' }]);
    expect(readFileSync(join(repo, 'clock.py'), 'utf8')).toContain(FIXED_LINE);
    expect(cloud.requests).toHaveLength(3);

    // The agent ends its servers as it leaves. The controller that one of them started must stay.
    const controller = await connect(user.home);
    expect(controller).not.toBeNull();
    await controller.close();

    // Only the strict mode needs a script, and there the advice on waiting must have reached the model.
    const scripts = cloud.requests[2].body.input?.filter(({ type }) => type === 'custom_tool_call') ?? [];
    const advice = '// @exec: {"yield_time_ms":1560000}';
    expect(scripts.map(({ input }) => input.split('\n')[0])).toEqual(client.includes('strict') ? [advice, advice] : []);

    const logs = agent.name === 'codex' ? user.env.CODEX_HOME : user.env.CLAUDE_CONFIG_DIR;
    await user.cli(repo, 'usage', 'import', logs);
    expect((await user.cli(repo, 'usage', '--json')).json.cloud).toMatchObject({ requests: 3, ...cloud.totals() });
    expect((await user.cli(repo, 'usage', 'turns', '--json')).json).toMatchObject([
      { jobs: [jobs[0].id], automatic: true, mixed: false },
    ]);
    expect(await ccusageTotals(agent.name, user.env)).toEqual(cloud.totals());

    // By now the agent has had its own turn at the settings.
    const { json } = await user.cli(repo, 'connect', agent.name, '--undo', '--json');
    expect(readFileSync(json.settings_file, 'utf8')).not.toContain('understudy.js');
  },
);
