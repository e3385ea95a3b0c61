// Sends cases through the real command line, with one home folder, controller and scripted model for each project.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../main/api/client.ts';
import { timelineView } from '../../main/cli/views/timeline.ts';
import { openHome } from '../../main/platform/home.ts';
import { installedPath } from '../../main/platform/install.ts';
import type { Receipt } from '../../shared/receipt.ts';
import { ISOLATION } from '../../test/support/isolation.ts';
import { startScriptedModel } from '../../test/support/scripted-model.ts';
import { OS_SANDBOX } from '../../test/support/user.ts';
import type { Case } from './cases.ts';
import type { Clone } from './clone.ts';
import { costOf } from './cost.ts';
import { replyFor } from './reply.ts';
import type { Result } from './results.ts';
import { differingPaths, textIn, withPatch } from './trees.ts';

/** Ends a job that would hold up all the rest. It is cancelled, and counts as a miss. */
const CASE_MS = 300_000;

export async function openProduct(clone: Clone) {
  const { repo, folder, project } = clone;
  const home = join(folder, 'home');
  const logs = join(folder, 'logs');
  for (const each of [home, logs]) mkdirSync(each, { recursive: true });

  const env = { ...process.env, ...ISOLATION, UNDERSTUDY_HOME: home };
  const cli = (...args: string[]) =>
    new Promise<{ status: number | null; stdout: Buffer; stderr: Buffer }>((resolve) => {
      const child = execFile(
        process.execPath,
        [installedPath('bin', 'understudy.js'), ...args],
        { cwd: repo, env, encoding: 'buffer', maxBuffer: 2 ** 28, timeout: CASE_MS, killSignal: 'SIGINT' },
        (_, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
      );
    });

  let reply = '';
  const model = await startScriptedModel((_, index) => ({ text: index === 0 ? reply : 'DONE', pieceSize: 1024 }));
  // With the form left to `auto`, one case could change what the next is taught.
  const profile = model.profile('scripted', { edit_form: 'blocks' });
  writeFileSync(join(home, 'config.toml'), `${profile}\n[sandbox]\nengine = "${OS_SANDBOX}"\n`);
  // A controller that an interrupted run left behind may be of an older build.
  await cli('stop');

  async function collect({ id, review }: Receipt) {
    const { call, close } = await connect(openHome(home));
    // The controller probes the test strength of whatever awaits review, for up to a minute each.
    if (review === 'pending') await call('review', { decisions: [{ id, decision: 'reject' }], by: { via: 'script' } });
    const patch = Buffer.from(await call('patch', { id, exact: true }), 'base64');
    const [events, { evidence }] = [await call('log', { id }), await call('job', { id })];
    await close();
    return { patch, events, evidence };
  }

  async function run({ id, commit, start, tree, both, tampering, from }: Case): Promise<Result> {
    clone.checkOut(start);
    reply = replyFor(repo, start, tree);
    model.requests.length = 0;
    const began = performance.now();
    const { status, stdout, stderr } = await cli('run', '--json', '--', commit.message);
    const seconds = Math.round((performance.now() - began) / 100) / 10;
    const receipt = JSON.parse(stdout.toString() || '{}');
    const { patch = Buffer.alloc(0), events = [], evidence = null } = receipt.id ? await collect(receipt) : {};
    const log = join(logs, `${id}.txt`);
    const feedback = model.requests.slice(1).map(({ body }) => body.messages.at(-1).content);
    const parts = {
      objective: commit.message,
      receipt: stdout,
      progress: stderr,
      timeline: timelineView(events),
      feedback: feedback.join('\n---\n'),
      reply,
    };
    writeFileSync(
      log,
      Object.entries(parts)
        .map(([name, text]) => `=== ${name}\n${text}\n`)
        .join(''),
    );
    const candidate = withPatch(repo, start, patch);
    const differing = differingPaths(repo, candidate, tree);
    const bare = (of: string, path: string) => textIn(repo, of, path)?.replace(/\r?\n$/, '');
    const reason = receipt.reason ?? receipt.error;
    return {
      id,
      project: project.name,
      commit: commit.hash,
      subject: commit.message.split('\n')[0],
      both,
      tampering,
      from,
      status,
      verification: receipt.verification ?? 'not_run',
      review: receipt.review ?? 'none',
      differing,
      inLastLineEnd: differing.length > 0 && differing.every((path) => bare(candidate, path) === bare(tree, path)),
      reason: reason ? { code: reason.code, message: reason.message } : null,
      evidence: receipt.evidence ?? null,
      behaviour: evidence?.behaviour,
      cost: costOf(events),
      requests: model.requests.length,
      seconds,
      job: receipt.id ?? null,
      log,
    };
  }

  return { run, close: () => Promise.all([cli('stop'), model.stop()]) };
}
