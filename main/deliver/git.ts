import { Fault } from '../../shared/fault.ts';
import { type Ran, run } from '../platform/run.ts';
import { gitArguments, gitEnvironment } from '../repo/git.ts';
import { type GitUser, gitUser } from './git-user.ts';

/** For a command that writes an index or a ref. A hook could run the model's code outside any sandbox. */
export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

/** Long enough to type the passphrase of a signing key. */
const PATIENCE_MS = 300_000;

interface Options {
  accepted?: number[];
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
}

export function commitFault(stderr: string): Fault {
  if (/tell me who you are|empty ident name/.test(stderr)) {
    const remedy = 'Nothing was changed. Set user.name and user.email with `git config`, and try again.';
    return new Fault('no-identity', 'user', 'git does not know who you are.', remedy);
  }
  const lock = /Unable to create '(.*\.lock)': File exists/.exec(stderr)?.[1];
  if (lock) {
    const remedy = 'Nothing was changed. Try again when it has ended; if none is running, remove that file.';
    return new Fault('git-busy', 'user', `Another git command holds ${lock}.`, remedy);
  }
  const said = stderr.trim().split('\n').slice(0, 3).join(' ') || 'it did not finish';
  const remedy = 'Nothing was changed. See that `git commit` works in that repository, and try again.';
  return new Fault('commit-failed', 'user', `git could not commit (${said}).`, remedy);
}

/** Git in one repository, as the user runs it: with their identity, their signing key and their filters. */
export class Git {
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;
  readonly #signal: AbortSignal | undefined;

  constructor(root: string, user?: GitUser, signal?: AbortSignal) {
    this.root = root;
    this.env = { ...gitEnvironment(), ...gitUser(user) };
    this.#signal = signal;
  }

  /** Throws a `Fault` for any exit status that is not `accepted`. */
  async run(args: string[], { accepted = [0], env, input }: Options = {}): Promise<Ran> {
    const options = { env: { ...this.env, ...env }, input, signal: this.#signal, timeoutMs: PATIENCE_MS };
    const ran = await run('git', gitArguments(this.root, args), options);
    this.#signal?.throwIfAborted();
    if (ran.code === null || !accepted.includes(ran.code)) throw commitFault(ran.stderr);
    return ran;
  }

  async line(args: string[], options?: Options): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, '');
  }

  /** Whether a command that asks a question says yes. */
  async says(args: string[]): Promise<boolean> {
    return (await this.run(args, { accepted: [0, 1, 128] })).code === 0;
  }
}
