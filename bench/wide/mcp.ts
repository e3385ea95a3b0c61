import type { Dock } from '../../e2e/support/dock.ts';
import { exampleRepo } from '../../test/support/example.ts';
import { mcpClientOf } from '../../test/support/mcp-client.ts';
import type { Inputs, Note } from './inputs.ts';

/** Each figure is one tool call, on a server that is already running. */
export async function throughMcp(dock: Dock, inputs: Inputs, note: Note) {
  const client = await mcpClientOf(dock.installation);
  async function tool(act: string, name: string, given: Record<string, unknown>) {
    const start = performance.now();
    const { content } = await client.callTool({ name, arguments: given });
    note(act, performance.now() - start);
    const { jobs, error } = JSON.parse(content[0].text);
    if (error || jobs.some((job) => job.error)) throw new Error(`${act}: ${content[0].text.slice(0, 2000)}`);
    return jobs;
  }

  try {
    for (let round = 0; round < 3; round++) await tool('wait, one ended job', 'wait', { ids: [inputs.long] });

    await dock.call('pause', { paused: true });
    const batch = { repo: exampleRepo(), tasks: inputs.batch };
    await tool('forecast a batch', 'delegate', { ...batch, forecast: true });
    const ids = (await tool('delegate a batch, not waiting', 'delegate', { ...batch, wait: false })).map(
      ({ id }) => id,
    );
    await tool('cancel a batch', 'cancel', { ids });
    await tool('wait, an ended batch', 'wait', { ids });
    await dock.call('pause', { paused: false });

    for (const [name, make] of Object.entries(inputs.changes)) {
      const { repo, task } = make();
      const [{ id, candidate }] = await tool(`delegate, ${name}`, 'delegate', { repo, tasks: [task] });
      await tool(`a page of the diff, ${name}`, 'wait', { ids: [id], diff_from: 0 });
      const decisions = [{ id, hash: candidate.hash, decision: 'accept', apply: true }];
      await tool(`review and apply, ${name}`, 'review', { decisions });
    }
  } finally {
    await client.close();
  }
}
