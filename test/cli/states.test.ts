// The command line and the MCP server, as their users meet a checkout that has changed.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installedPath } from '../../main/platform/install.ts';
import { FEE, FEE_FIX, FEE_FIXED, FEE_PATCH, FEE_TASK, feeRepo } from '../controller/fee.ts';
import { mcpClientOf } from '../support/mcp-client.ts';
import { git, tempFolder, writeFiles } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';

const RUN = ['run', FEE_TASK.objective, '--check', FEE_TASK.checks[0], '--json'];

async function session(env = {}) {
  const model = await startScriptedModel([FEE_FIX]);
  const user = newUser(`default_model = "scripted"\n${model.profile()}`, env);
  const repo = feeRepo();
  onTestFinished(async () => {
    await user.stop();
    await model.stop();
  });
  const linked = join(tempFolder(), 'linked');
  git(repo, 'worktree', 'add', '--quiet', linked);
  return {
    model,
    user,
    repo,
    linked,
    cli: (...args) => user.cli(repo, ...args),
    fee: () => readFileSync(join(repo, 'fee.py'), 'utf8'),
  };
}

/** Runs a command on a real terminal, and types `answer` at its question. */
async function atTerminal(user, cwd, answer, ...args) {
  const program = [process.execPath, installedPath('bin', 'understudy.js'), ...args];
  const child = spawn('python3', ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', ...program], {
    cwd,
    env: user.env,
  });
  let shown = '';
  let isAnswered = false;
  for await (const chunk of child.stdout) {
    shown += chunk;
    if (isAnswered || !shown.includes('[y/N]')) continue;
    isAnswered = child.stdin.write(`${answer}\n`);
  }
  return shown;
}

test('from a linked worktree a script is refused and a person is asked; both are told where it writes', async () => {
  const { user, cli, repo, linked, fee } = await session();
  const { id, candidate } = (await cli(...RUN)).json;

  const refused = await user.cli(linked, 'accept', id, '--hash', candidate.hash, '--apply');
  expect(refused.status).toBe(1);
  expect(refused.stderr).toMatch(new RegExp(`would write to ${repo}, on branch main .*--anyway`));
  expect(await atTerminal(user, linked, 'n', 'apply', id)).toContain('Write there anyway?');
  expect(fee()).toBe(FEE);

  expect(await atTerminal(user, linked, 'y', 'apply', id)).toContain(`1 file changed in ${repo}, on branch main`);
  expect(fee()).toBe(FEE_FIXED);
  expect((await user.cli(linked, 'undo', id, '--anyway')).stdout).toContain(`1 file changed in ${repo}`);
  expect(fee()).toBe(FEE);
});

test('a supervisor is told of another branch, and cannot overrule a person’s rejection', async () => {
  const { user, cli, repo, fee } = await session();
  const client = await mcpClientOf(user);
  onTestFinished(() => client.close());
  const tool = async (name, given) =>
    JSON.parse((await client.callTool({ name, arguments: given })).content[0].text).jobs[0];
  const { id, candidate } = await tool('delegate', { repo, tasks: [FEE_TASK] });
  const review = (decision) => tool('review', { decisions: [{ id, hash: candidate.hash, apply: true, ...decision }] });

  await atTerminal(user, repo, '', 'reject', id);
  expect((await review({ decision: 'repair', patch: FEE_PATCH })).error.code).toBe('already-decided');
  expect((await cli('reopen', id, '--json')).json.error.code).toBe('already-decided');
  expect(await atTerminal(user, repo, '', 'reopen', id)).toContain('review pending');

  git(repo, 'switch', '--quiet', '--create', 'next');
  expect((await review({ decision: 'accept' })).error.remedy).toContain('"anyway": true');
  expect(fee()).toBe(FEE);
  expect((await review({ decision: 'accept', anyway: true })).written).toContain(`${repo}, on branch next`);
  expect(fee()).toBe(FEE_FIXED);
});

test.for(['run', 'submit'])('Ctrl-C during the snapshot of `%s` leaves no job', async (command) => {
  // This git holds the snapshot up for as long as the gate is there.
  const bin = tempFolder();
  const [gate, reached] = [join(bin, 'gate'), join(bin, 'reached')];
  const script = `#!/bin/sh\ncase "$*" in *ls-files*) touch ${reached}; while [ -e ${gate} ]; do sleep 0.05; done; esac\nPATH=\${PATH#*:} exec git "$@"\n`;
  writeFiles(bin, { gate: '', git: { executable: script } });
  const { user, cli, repo } = await session({ PATH: bin + delimiter + process.env.PATH });

  const { child, ended } = user.start(repo, command, ...RUN.slice(1));
  await expect.poll(() => existsSync(reached), { timeout: 50_000 }).toBe(true);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 1, json: { error: { code: 'cancelled' } } });

  // Snapshots of one repository take turns, so this one ends after the first.
  rmSync(gate);
  const { id } = (await cli(...RUN)).json;
  expect((await cli('jobs', '--json')).json).toMatchObject([{ id }]);
});
