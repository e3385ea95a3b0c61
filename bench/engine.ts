// The embedded engine beside llama-server, on the same weights and threads: an edit, a follow-up to it, and prose.
// Usage: node bench/engine.ts [--threads N] [--rounds N] [--weights FILE.gguf]. Linux only.
import { readFileSync } from 'node:fs';
import { copyFile, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createModels } from '../main/models/index.ts';
import type { Message, Model, Reply } from '../main/models/model.ts';
import { createMonitor } from '../main/monitor/index.ts';
import { openHome } from '../main/platform/home.ts';
import { installedPath } from '../main/platform/install.ts';
import { configSchema } from '../shared/config.ts';
import type { Sample } from '../shared/machine.ts';
import { startLlamaServer } from '../test/support/llama-server.ts';
import { ggufFile } from '../test/support/ollama.ts';

const { values: options } = parseArgs({
  options: {
    threads: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '3' },
    weights: { type: 'string' },
  },
});
const signal = new AbortController().signal;

const example = (file: string) => readFile(installedPath('resources', 'example', file), 'utf8');
const code = `\`\`\`python\n${await example('clock.py')}${await example('test_clock.py')}\`\`\``;
const EDIT = `${code}\nRewrite the code above with the variable moment renamed to instant. Output only the code.`;
const FOLLOW_UP = 'Now write the same code again, with NOON renamed to MIDDAY.';
const PROSE = 'Explain how a hash table works.';

interface Contender {
  name: string;
  model: Model;
  pid: number;
  runs: Record<string, Run[]>;
}

interface Run {
  reply: Reply;
  wallMs: number;
  /** On a busy machine this stays true, where wall time does not. */
  cpuMs: number;
  /** Of that, the part after the first token. */
  writingCpuMs: number;
}

function cpuMs(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ').slice(11) ?? [];
  return (Number(user) + Number(system)) * 10;
}

async function ask({ model, pid, runs }: Contender, task: string, messages: Message[], tokens: number): Promise<Reply> {
  const [wall, cpu] = [performance.now(), cpuMs(pid)];
  let cpuAtFirst: number | undefined;
  const reply = await model.chat({ messages, tools: [] }, tokens, () => (cpuAtFirst ??= cpuMs(pid)), signal);
  if (reply.error || cpuAtFirst === undefined) throw new Error(reply.error ?? 'The reply was empty.');
  const now = cpuMs(pid);
  const run = { reply, wallMs: performance.now() - wall, cpuMs: now - cpu, writingCpuMs: now - cpuAtFirst };
  runs[task] = [...(runs[task] ?? []), run];
  return reply;
}

/** The prose comes last, and so pushes the edit out of the prompt cache before the next round. */
async function round(contender: Contender): Promise<void> {
  const system: Message = { role: 'system', content: 'You edit code.' };
  const edit: Message[] = [system, { role: 'user', content: EDIT }];
  const { text } = await ask(contender, 'edit', edit, 160);
  const answer: Message = { role: 'assistant', content: text, calls: [] };
  await ask(contender, 'follow-up', [...edit, answer, { role: 'user', content: FOLLOW_UP }], 100);
  await ask(contender, 'prose', [system, { role: 'user', content: PROSE }], 50);
}

function median(runs: Run[], figure: (run: Run) => number): number {
  return runs.map(figure).sort((a, b) => a - b)[Math.floor(runs.length / 2)] ?? Number.NaN;
}

function report(task: string, contenders: Contender[]): void {
  const baseline = contenders[0]?.runs[task] ?? [];
  const rows = contenders.map(({ name, runs: { [task]: runs = [] } }) => {
    const speed = (figure: (run: Run) => number) =>
      Number((median(baseline, figure) / median(runs, figure)).toFixed(2));
    const { usage, text } = runs.at(-1)?.reply ?? {};
    const row = {
      'prompt (cached)': `${usage?.input_tokens} (${usage?.cached_input_tokens})`,
      output: usage?.output_tokens,
      'same text': text === baseline.at(-1)?.reply.text,
      'CPU ms': median(runs, (run) => run.cpuMs),
      '× by wall': speed((run) => run.wallMs),
      '× by CPU': speed((run) => run.cpuMs),
      '× reading': speed((run) => run.cpuMs - run.writingCpuMs),
      '× writing': speed((run) => run.writingCpuMs / (run.reply.usage.output_tokens ?? Number.NaN)),
    };
    return [name, row];
  });
  console.log(`\n${task}: speed against llama-server, median of ${options.rounds}, --threads ${options.threads}`);
  console.table(Object.fromEntries(rows));
}

await using cleanUp = new AsyncDisposableStack();
const home = await mkdtemp(join(tmpdir(), 'understudy-bench-'));
cleanUp.defer(() => rm(home, { recursive: true, force: true }));
// A copy, because tests link to the cached file, and the engine reloads weights whose file was touched.
const weights = options.weights ?? join(home, 'weights.gguf');
if (!options.weights) await copyFile(await ggufFile(), weights);
const monitor = createMonitor();
cleanUp.defer(() => monitor.close());
const sample = async () => (await monitor.samples()).at(-1) as Sample;

async function enter(name: string, settings: object, serverPid?: number): Promise<Contender> {
  // One each, since each holds one engine.
  const models = createModels(openHome(home), sample);
  cleanUp.defer(() => models.unload());
  const config = configSchema.parse({ models: { [name]: { context: 4096, temperature: 0, ...settings } } });
  const model = models.open(await models.resolve(config, name));
  const { pid } = await model.load(signal);
  return { name, model, pid: serverPid ?? pid ?? Number.NaN, runs: {} };
}

async function served(name: string, args: string[]): Promise<Contender> {
  const same = ['--model', weights, '--threads', options.threads, '--cache-ram', '0'];
  const server = await startLlamaServer([...same, ...args]);
  cleanUp.defer(server.stop);
  // A build without this processor's vector instructions is a weak rival, so say what it has.
  console.log(`${name}: ${server.log().match(/CPU : .*/)?.[0] ?? 'build features unknown'}`);
  return enter(name, { backend: 'llama.cpp', url: server.url, model: server.model }, server.pid);
}

const embedded = { backend: 'embedded', model: weights, threads: Number(options.threads), keep_alive_seconds: 3600 };
const contenders = [
  await served('llama-server', []),
  await served('llama-server, n-gram drafts', ['--spec-type', 'ngram-simple']),
  await enter('embedded, no drafts', { ...embedded, draft_tokens: 0 }),
  await enter('embedded', embedded),
];
// Taking turns spreads any other load on the machine over all of them.
for (let done = 0; done < Number(options.rounds); done++) for (const contender of contenders) await round(contender);
for (const task of ['edit', 'follow-up', 'prose']) report(task, contenders);
