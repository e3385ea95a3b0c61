// The embedded engine's own process: a crash in native code, or a guard, ends this and nothing else.
import { Inference } from './inference.ts';
import type { FromEngine, Order, ToEngine } from './protocol.ts';

const aborts = new Map<number, AbortController>();
let inference: Inference;
let last = Promise.resolve();

function send(message: FromEngine): void {
  if (process.connected) process.send?.(message);
}

async function carryOut(order: Order, answer: (value: unknown) => void, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  if (order.type === 'load') {
    inference = await Inference.load(order.settings);
    answer(inference.loaded);
  } else if (order.type === 'count') {
    answer(inference.count(order));
  } else if (order.type === 'chat') {
    await inference.chat(order, answer, signal);
  }
}

process.on('message', (message: ToEngine) => {
  const { id } = message;
  if ('abort' in message) return aborts.get(id)?.abort();
  const abort = new AbortController();
  aborts.set(id, abort);
  last = last
    .then(() => carryOut(message.order, (answer) => send({ id, answer }), abort.signal))
    .then(
      () => send({ id, end: true }),
      (error: Error) => send({ id, end: true, error: error.message }),
    )
    .finally(() => aborts.delete(id));
});

// An orderly exit would wait for native code to finish its batch, with nobody left to want the result.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
