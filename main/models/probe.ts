// The standalone probe: does this engine do the four things that a job relies on? It is shown no code.
import { reasonOf } from '../../shared/fault.ts';
import type { Identity, Profile } from '../../shared/models.ts';
import { Busy } from './busy.ts';
import type { Message, Model, Reply, ToolSchema } from './model.ts';

/** How long an engine may take to drop a request, and then to begin the next. */
const RELEASE_MS = 60_000;

const LOOK_UP: ToolSchema = {
  name: 'look_up',
  description: 'Returns the code number of a door.',
  parameters: { type: 'object', properties: { door: { type: 'string' } }, required: ['door'] },
};

interface ProbeReport {
  passed: boolean;
  /** What the result holds for: another engine or model needs a probe of its own. */
  identity: Identity | null;
  /** In order, up to the first that failed. */
  steps: { name: 'identity' | 'inference' | 'tools' | 'cancel'; problem: string | null }[];
}

function demand(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Error(problem);
}

const user = (content: string): Message => ({ role: 'user', content });

/** Only a cancel of the probe itself is thrown, and a `Busy`, which says nothing of the engine. */
export async function probeModel(model: Model, profile: Profile, signal: AbortSignal): Promise<ProbeReport> {
  const report: ProbeReport = { passed: false, identity: null, steps: [] };
  const ask = async (messages: Message[], tools: ToolSchema[] = []): Promise<Reply> => {
    const reply = await model.chat({ messages, tools }, profile.max_output, () => {}, signal);
    demand(reply.end === 'stop', reply.error ?? `The reply did not finish (${reply.end}).`);
    return reply;
  };
  /** Whether a long reply began, and so could be cancelled. */
  const interrupts = async (deadline: AbortSignal): Promise<boolean> => {
    const cancel = new AbortController();
    const prompt = { messages: [user('Count from 1 to 500.')], tools: [] };
    const either = AbortSignal.any([deadline, cancel.signal]);
    const { end } = await model.chat(prompt, profile.max_output, () => cancel.abort(), either);
    return cancel.signal.aborted && end === 'cancelled';
  };

  const steps: Record<ProbeReport['steps'][number]['name'], () => Promise<void>> = {
    async identity() {
      report.identity = await model.identify(signal);
      demand(report.identity.engine ?? report.identity.digest, 'The server reports neither its version nor a digest.');
      await model.load(signal);
    },
    async inference() {
      demand((await ask([user('Say hello.')])).text.trim(), 'The reply was empty.');
    },
    async tools() {
      const question = user('Use the tool to look up the code of the door "garden", then tell me the code.');
      const { text, calls } = await ask([question], [LOOK_UP]);
      const [call] = calls;
      demand(call?.name === LOOK_UP.name && /garden/i.test(JSON.stringify(call.arguments)), 'The tool was not called.');
      const code = String(1000 + Math.floor(Math.random() * 9000));
      const called: Message = { role: 'assistant', content: text, calls: [call] };
      const result: Message = { role: 'tool', content: code, callId: call.id, name: call.name };
      const answer = await ask([question, called, result], [LOOK_UP]);
      demand(answer.text.includes(code), "The tool's result did not reach the answer.");
    },
    async cancel() {
      demand(await interrupts(signal), 'The reply could not be cancelled while it streamed.');
      const soon = AbortSignal.any([signal, AbortSignal.timeout(RELEASE_MS)]);
      await model.settle(soon);
      demand(await interrupts(soon), 'The server took no new request after a cancel.');
      await model.settle(soon);
    },
  };

  for (const name of ['identity', 'inference', 'tools', 'cancel'] as const) {
    const problem = await steps[name]().then(
      () => null,
      (error: unknown) => (error instanceof Busy ? Promise.reject(error) : reasonOf(error).message),
    );
    signal.throwIfAborted();
    report.steps.push({ name, problem });
    if (problem !== null) return report;
  }
  return { ...report, passed: true };
}
