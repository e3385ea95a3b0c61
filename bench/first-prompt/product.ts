// Starts a job through the real command line, with default settings, and cancels it at its first request.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installedPath } from '../../main/platform/install.ts';
import { ISOLATION } from '../../test/support/isolation.ts';
import { startScriptedModel } from '../../test/support/scripted-model.ts';
import { OS_SANDBOX } from '../../test/support/user.ts';
import type { ChatRequest } from '../peers/tokens.ts';
import type { Clone } from '../replay/clone.ts';

const CASE_MS = 300_000;

export async function openProduct(clone: Clone) {
  const home = join(clone.folder, 'first-prompt-home');
  mkdirSync(home, { recursive: true });
  const env = { ...process.env, ...ISOLATION, UNDERSTUDY_HOME: home };
  const cli = (...args: string[]) =>
    execFile(process.execPath, [installedPath('bin', 'understudy.js'), ...args], {
      cwd: clone.repo,
      env,
      timeout: CASE_MS,
      killSignal: 'SIGINT',
    });
  const stop = () => once(cli('stop'), 'close');

  const model = await startScriptedModel([{ fault: 'hang' }]);
  const profile = model.profile('scripted', { context: 32_768 });
  writeFileSync(join(home, 'config.toml'), `${profile}\n[sandbox]\nengine = "${OS_SANDBOX}"\n`);
  // A controller that an interrupted run left behind may be of an older build.
  await stop();

  /** The first request, or what the command printed when the job ended without one. */
  async function firstRequest(start: string, objective: string): Promise<ChatRequest | string> {
    clone.checkOut(start);
    model.requests.length = 0;
    const job = cli('run', '--', objective);
    let printed = '';
    for (const stream of [job.stdout, job.stderr]) stream.on('data', (text) => (printed += text));
    const ended = once(job, 'close');
    await Promise.race([model.request(0), ended]);
    job.kill('SIGINT');
    await ended;
    return model.requests[0]?.body ?? printed;
  }

  return { firstRequest, close: () => Promise.all([stop(), model.stop()]) };
}
