import { spawn } from 'node:child_process';

interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface Ran {
  /** Null when the program was ended by a signal or could not start. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs a trusted program on the host, with no shell. It never rejects: a failure to start is in `stderr`. */
export function run(program: string, args: readonly string[], options: RunOptions = {}): Promise<Ran> {
  const { input, timeoutMs, ...rest } = options;
  return new Promise((resolve) => {
    const child = spawn(program, args, { ...rest, timeout: timeoutMs, windowsHide: true });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    // A program may exit without reading its input; its status tells the story.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => resolve({ code: null, stdout: Buffer.alloc(0), stderr: error.message }));
    child.on('close', (code) =>
      resolve({ code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() }),
    );
  });
}
