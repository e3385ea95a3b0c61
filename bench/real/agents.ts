// Each agent on one case, with the same server, files to change, check and time.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installedPath } from '../../main/platform/install.ts';
import { tempFolder } from '../../test/support/repo.ts';
import { newUser } from '../../test/support/user.ts';
import { type Measured, measure } from '../peers/measure.ts';
import { type Endpoint, PEERS, PYTHON } from '../peers/programs.ts';
import type { Case } from './cases.ts';
import { confined, installationOf } from './confine.ts';
import { replyIn, type Tap } from './tap.ts';

export interface Agent {
  name: string;
  /** Leaves its work in `repo`. `claimed` is whether its user is told that the task is done. */
  attempt(task: Case, repo: string, timeoutMs: number): Promise<Measured & { claimed: boolean }>;
}

/** aider is told its files, so a map of the others would only cost it time. */
const FOR_A_SMALL_CONTEXT = { AIDER_MAP_TOKENS: '0' };
const BRIDGE = join(import.meta.dirname, 'bridge.mjs');
const CLAIM =
  /\b(?:I(?:'ve| have)? (?:now )?(?:fixed|corrected|implemented)|(?:is|has been|are) (?:now )?(?:fixed|resolved|implemented)|tests? (?:now |should (?:now )?)?pass|(?:fixed|corrected) (?:code|version|function))/i;

export async function peer(name: string, endpoint: Endpoint, tap: Tap): Promise<Agent> {
  const home = tempFolder();
  const { version, env, command, installed } = await PEERS[name](home, endpoint);
  const readable = [...installed, BRIDGE, tap.socket, ...[PYTHON, process.execPath].map(installationOf)];
  return {
    name: `${name} ${version}`,
    async attempt({ objective, check: plain, write }, repo, timeoutMs) {
      // A peer reads all that its check prints, so it gets the check that prints least.
      const check = plain.replace('pytest', 'pytest -x --tb=short');
      const prompt = `${objective}\nChange only ${write.join(', ')}. Check with: ${check}`;
      const bridged = [
        process.execPath,
        BRIDGE,
        tap.socket,
        String(tap.port),
        ...command({ prompt, objective, check, write }),
      ];
      const whole = {
        PATH: process.env.PATH,
        LANG: 'C.UTF-8',
        SHELL: '/bin/bash',
        HOME: home,
        ...env,
        ...FOR_A_SMALL_CONTEXT,
      };
      const measured = await measure(confined(bridged, repo, { readable, writable: [home] }), repo, whole, {
        timeoutMs,
      });
      // aider ends with status 0 after it has shown its user the failing tests and given up.
      const gaveUp = measured.status !== 0 || /reflections allowed, stopping/.test(measured.stdout);
      return { ...measured, claimed: !gaveUp && CLAIM.test(tap.exchanges.slice(-1).map(replyIn).join('')) };
    },
  };
}

/**
 * Its checks run in its own sandbox, and only work that reaches review is applied and judged. It has one home for the
 * run, as a user has, and so remembers how the model writes and how fast it reads.
 */
export function understudy({ url, model, context }: Endpoint, more: string[]): Agent {
  const settings = { backend: 'openai', url, model, context };
  const profile = [...Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}`), ...more];
  const user = newUser(`[models.real]\n${profile.join('\n')}\n`);
  return {
    name: 'Understudy',
    async attempt({ objective, check, write }, repo, timeoutMs) {
      const file = join(tempFolder(), 'task.json');
      writeFileSync(file, JSON.stringify({ objective, checks: [check], write }));
      try {
        await user.cli(repo, 'status');
        const command = [process.execPath, installedPath('bin', 'understudy.js'), 'run', '--task', file, '--json'];
        const measured = await measure(command, repo, user.env, { timeoutMs });
        const { id, verification, review, candidate } = JSON.parse(measured.stdout || '{}');
        if (review === 'pending') await user.cli(repo, 'accept', id, '--hash', candidate.hash, '--apply');
        return { ...measured, claimed: verification === 'passed' };
      } finally {
        await user.stop();
      }
    },
  };
}
