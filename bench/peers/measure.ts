// Runs a command and watches it through /proc, so this is for Linux.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const SAMPLE_MS = 20;
const TIMEOUT_MS = 180_000;

export interface Measured {
  status: number | null;
  stdout: string;
  stderr: string;
  wallMs: number;
  peakBytes: number;
}

/** The resident bytes of a process alone. */
export function residentBytes(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) * 1024;
}

function treeBytes(pid: number, parentCommand = ''): number {
  try {
    const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    const children = readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').split(' '))
      .filter(Boolean);
    // Between fork and exec a child shares its parent's pages, which would count twice.
    const own = command === parentCommand ? 0 : residentBytes(pid);
    return children.reduce((sum, child) => sum + treeBytes(Number(child), command), own);
  } catch {
    return 0; // It ended while it was read.
  }
}

/** Memory is the highest sum over the command's process tree and that of `beside`. Watching it slows the command. */
export async function measure(
  [program, ...args]: string[],
  cwd: string,
  env: Record<string, string>,
  { beside = [] as number[], timeoutMs = TIMEOUT_MS, watchMemory = false } = {},
): Promise<Measured> {
  const start = performance.now();
  const child = spawn(program, args, {
    cwd,
    env: { ...env, PWD: cwd },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: timeoutMs,
  });
  const output = Promise.all([text(child.stdout), text(child.stderr)]);
  let peakBytes = 0;
  const sampler = setInterval(() => {
    if (!watchMemory) return;
    peakBytes = Math.max(
      peakBytes,
      [child.pid, ...beside].reduce((sum, pid) => sum + treeBytes(pid), 0),
    );
  }, SAMPLE_MS);
  const [status] = await once(child, 'exit').finally(() => clearInterval(sampler));
  const wallMs = performance.now() - start;
  const [stdout, stderr] = await output;
  return { status, stdout, stderr, wallMs, peakBytes };
}
