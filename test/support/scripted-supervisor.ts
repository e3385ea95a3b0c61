// A cloud model that delegates the task in its prompt and accepts the result. It has no memory and no side channel:
// the task, the tools, the way to wait and each id and hash come from the request that the real client sent.
import type { CloudRequest, Item } from './scripted-cloud.ts';

const NAMESPACE = 'mcp__understudy';

export function promptFor(repo: string, objective: string, check: string) {
  return `Delegate "${objective}" in <${repo}>, checked by \`${check}\`.`;
}

/** Every string in a request, in order, with those inside a string of JSON. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'object' && value) return Object.values(value).flatMap(textsIn);
  if (typeof value !== 'string') return [];
  return value.startsWith('{"content"') ? textsIn(JSON.parse(value)) : [value];
}

function say({ api }: CloudRequest, text: string): Item {
  if (api === 'messages') return { type: 'text', text };
  return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
}

function callTool({ api, body }: CloudRequest, name: string, input: object, heedsAdvice: boolean): Item {
  const tools = body.tools ?? body.input.flatMap((item) => item.tools ?? []);
  const full = `${NAMESPACE}__${name}`;
  if (api === 'messages') {
    if (tools.some((tool) => tool.name === full)) return { type: 'tool_use', name: full, input };
    throw new Error(`${name} was never shown.`);
  }
  if (tools.some((tool) => tool.name === NAMESPACE && tool.tools.some((tool) => tool.name === name)))
    return { type: 'function_call', namespace: NAMESPACE, name, arguments: JSON.stringify(input) };

  // The tools are inside `exec`, so it reads their descriptions there, along with its first call.
  const shown = textsIn(body.input).join('\n');
  if (!shown.includes(`${name}({`) && !shown.includes(`${full}(args`)) throw new Error(`${name} was never shown.`);
  const advice = shown.match(new RegExp(`${NAMESPACE}: .*?(// @exec: {.*?})`))?.[1];
  const script = [
    heedsAdvice && advice,
    `const result = await tools.${full}(${JSON.stringify(input)});`,
    name === 'delegate' && `text(ALL_TOOLS.filter(({ name }) => name.startsWith("${NAMESPACE}")));`,
    'text(result);',
  ];
  return { type: 'custom_tool_call', name: 'exec', input: script.filter(Boolean).join('\n') };
}

export function supervise(request: CloudRequest, heedsAdvice = true): Item {
  const history = request.body.messages ?? request.body.input;
  const texts = textsIn(history);
  const call = (name: string, input: object) => callTool(request, name, input, heedsAdvice);

  const cell = textsIn(history.at(-1))
    .join()
    .match(/Script running with cell ID (\w+)/)?.[1];
  if (cell) return { type: 'function_call', name: 'wait', arguments: JSON.stringify({ cell_id: cell }) };

  const result = texts.map((text) => text.match(/^{"(jobs|error)":.*}$/m)?.[0]).findLast(Boolean);
  if (!result) {
    if (/"(call|tool_use)_id":/.test(JSON.stringify(history))) throw new Error(`No result: ${texts.slice(-8)}`);
    const [, objective, repo, check] = texts.join().match(/Delegate "(.+?)" in <(.+?)>, checked by `(.+?)`/) ?? [];
    return call('delegate', { repo, tasks: [{ objective, checks: [check] }] });
  }

  const [job] = JSON.parse(result).jobs ?? [];
  if (['queued', 'running'].includes(job?.execution)) return call('wait', { ids: [job.id] });
  if (job?.review !== 'pending' || !job.diff) return say(request, result);
  return call('review', { decisions: [{ id: job.id, hash: job.candidate.hash, decision: 'accept', apply: true }] });
}
