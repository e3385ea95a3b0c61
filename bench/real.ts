// Understudy beside other coding agents on a real model: what each gets verified, how fast, and what it falsely claims.
// Linux only, with bubblewrap and pytest. Without --url it gets, builds and serves a small model itself.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { say } from '../bin/runtime/programs.js';
import { PEERS } from './peers/programs.ts';
import { type Agent, peer, understudy } from './real/agents.ts';
import { casesOf, EXAMPLE_CASE, type Part } from './real/cases.ts';
import { flawOf } from './real/judge.ts';
import { printReport } from './real/report.ts';
import { promptTokensOn, serveSmallModel } from './real/server.ts';
import { openTap } from './real/tap.ts';
import { runTrial, type Trial } from './real/trial.ts';

const AGENTS = ['understudy', ...Object.keys(PEERS)];
const USAGE = `Usage: node bench/real.ts --out DIR [options] [${AGENTS.join('|')}]...
  --out DIR           keeps results and transcripts; the same command again resumes
  --url URL --model NAME   your own OpenAI-style server, such as http://127.0.0.1:8080/v1
  --context N         the tokens that it has loaded (8192)
  --max-output N      the tokens of a peer's reply (1024)
  --set 'KEY = VALUE' a line for Understudy's profile; may be repeated
  --seconds N         the time for one agent on one case (180)
  --minutes N         start no new case after this long
  --count N           stop after this many cases
  --part tune|report  (report)
  --case REGEX        only the cases whose name matches
  --clones DIR        local clones of the cases' sources, in place of GitHub
  --threads N         for the small model (2)`;

const text = (value?: string) => ({ type: 'string', default: value }) as const;
const { values, positionals } = parseArgs({
  options: {
    out: text(),
    url: text(),
    model: text(),
    clones: text(),
    minutes: text('Infinity'),
    count: text('Infinity'),
    part: text('report'),
    case: text(''),
    context: text('8192'),
    'max-output': text('1024'),
    seconds: text('180'),
    threads: text('2'),
    set: { type: 'string', multiple: true, default: [] },
  },
  allowPositionals: true,
});
const names = positionals.length > 0 ? positionals : AGENTS;
const numbers = ['context', 'max-output', 'seconds', 'minutes', 'count', 'threads'].map((name) => Number(values[name]));
const [context, maxOutput, seconds, minutes, count, threads] = numbers;
const isUsable = values.out && !values.url === !values.model && ['tune', 'report'].includes(values.part);
if (!isUsable || !numbers.every((value) => value > 0) || !names.every((name) => AGENTS.includes(name))) {
  say(USAGE);
  process.exit(2);
}

const terms = { model: values.model ?? null, context, maxOutput, seconds, part: values.part, set: values.set };
const file = join(values.out, 'results.json');
const results: { terms: object; leftOut: Record<string, string>; trials: Trial[] } = existsSync(file)
  ? JSON.parse(readFileSync(file, 'utf8'))
  : { terms, leftOut: {}, trials: [] };
if (!isDeepStrictEqual(results.terms, terms)) {
  say(`${values.out} holds a run on other terms: ${JSON.stringify(results.terms)}. Name a new folder.`);
  process.exit(2);
}
mkdirSync(values.out, { recursive: true });
const logOf = (agent: Agent, name: string) => join(values.out, name, `${agent.name.split(' ')[0]}.txt`);

const deadline = performance.now() + minutes * 60_000;
const cases = (await casesOf(values.part as Part, values.clones)).filter(({ name }) => name.match(values.case));
const server = values.url
  ? { url: values.url, model: values.model, stop() {} }
  : await serveSmallModel(context, threads);
const tap = await openTap(server.url);
const endpoint = {
  url: `http://127.0.0.1:${tap.port}${new URL(server.url).pathname}`,
  model: server.model,
  context,
  maxOutput,
};

async function answerBriefly(request: object): Promise<void> {
  const brief = { stream: false, stream_options: undefined, max_tokens: 1, max_completion_tokens: undefined };
  const [headers, body] = [{ 'content-type': 'application/json' }, JSON.stringify({ ...request, ...brief })];
  await (await fetch(`${server.url}/chat/completions`, { method: 'POST', headers, body })).text();
}

/** A dry run shows whether an agent's prompt fits. A real one then fills the server's cache with its instructions. */
async function admit(agent: Agent): Promise<boolean> {
  if (agent.name === 'Understudy') return true;
  tap.dry = true;
  await runTrial(agent, EXAMPLE_CASE, tap, 120, logOf(agent, 'dry-run'));
  tap.dry = false;
  const [first] = tap.exchanges;
  if (!first) throw new Error(`${agent.name} sent no request: see ${logOf(agent, 'dry-run')}.`);
  const tokens = await promptTokensOn(server.url, first.request);
  if (tokens + maxOutput > context) {
    results.leftOut[agent.name] =
      `its first prompt, of ${tokens} tokens, and a reply of ${maxOutput} do not fit a context of ${context}`;
    return false;
  }
  await answerBriefly(first.request);
  return true;
}

const agents: Agent[] = [];
for (const name of names) {
  const agent = name === 'understudy' ? understudy(endpoint, values.set) : await peer(name, endpoint, tap);
  if (!results.leftOut[agent.name] && (await admit(agent))) agents.push(agent);
}

for (const [index, task] of cases.entries()) {
  const due = agents.filter(
    ({ name }) => !results.trials.some((trial) => trial.agent === name && trial.case === task.name),
  );
  if (due.length === 0 || results.leftOut[task.name]) continue;
  const earlier = new Set(results.trials.map((trial) => trial.case).filter((name) => name !== task.name));
  if (performance.now() > deadline || earlier.size >= count) break;
  const flaw = flawOf(task);
  if (flaw) results.leftOut[task.name] = flaw;
  // Whoever goes first changes from case to case.
  for (const agent of flaw ? [] : due.map((_, turn) => due[(index + turn) % due.length])) {
    const trial = await runTrial(agent, task, tap, seconds, logOf(agent, task.name));
    results.trials.push(trial);
    // The next agent should not wait while the server drops this one's last request.
    await answerBriefly({ model: server.model, messages: [{ role: 'user', content: 'Hello.' }] });
    writeFileSync(file, JSON.stringify(results, null, 1));
    say(
      `${task.name}, ${agent.name}: ${trial.verified ? 'verified' : 'not verified'} in ${trial.seconds.toFixed(0)} s`,
    );
  }
}
writeFileSync(file, JSON.stringify(results, null, 1));
await server.stop();
printReport(results.trials);
for (const [name, why] of Object.entries(results.leftOut)) console.log(`Left out: ${name}, since ${why}.`);
