import type { Parsed, Results } from '../../shared/api.ts';
import { Fault, type Reason } from '../../shared/fault.ts';
import type { Home } from '../platform/home.ts';
import { installedPath, nodeEnvironment } from '../platform/install.ts';
import { run } from '../platform/run.ts';
import type { BookMethod } from './bookkeeper.ts';

export interface Question {
  home: Home;
  method: BookMethod;
  request: unknown;
}

export type Answer = { value: unknown } | { reason: Reason };

/** Has the bookkeeper answer a call, in a process of its own. What `signal` cuts short is taken up by the next import. */
export async function askBookkeeper<M extends BookMethod>(
  home: Home,
  method: M,
  request: Parsed<M>,
  signal: AbortSignal,
): Promise<Results[M]> {
  const input = JSON.stringify({ home, method, request } satisfies Question);
  const args = ['--max-semi-space-size=8', installedPath('dist', 'usage.js')];
  // Node parses these certificates as it starts, which takes longer than an import with nothing new.
  const { NODE_EXTRA_CA_CERTS, ...env } = nodeEnvironment();
  const { code, stdout, stderr } = await run(process.execPath, args, { input, signal, env });
  signal.throwIfAborted();
  if (code !== 0) throw new Error(`The usage process failed: ${stderr.trim().slice(-500)}`);
  const answer: Answer = JSON.parse(stdout.toString());
  if ('reason' in answer) throw Fault.from(answer.reason);
  return answer.value as Results[M];
}
