// The real controller is killed, with its whole process group, before and after each git command that writes.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../main/api/client.ts';
import { installedPath } from '../../main/platform/install.ts';
import { by } from '../controller/rig.ts';
import { block } from '../support/example.ts';
import { git, tempFolder, writeFiles } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';
import { adaRepo, gitState, raised, raiseTask } from './support.ts';

const REAL_GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

/** Stands in for git. It counts down `left`, and at zero runs `kill`. Inside the move, git finds it by GIT_EXEC_PATH. */
const standIn = (dir: string) => `#!/bin/sh
case " $* " in
  *" move-ref "*) what=move ;;
  *" update-index "*) what=update-index\${MOVE_DIR:+-in-move} ;;
  *" update-ref "*) what=update-ref ;;
  *" hash-object -w "*|*" read-tree "*|*" write-tree "*|*" commit-tree "*) what=objects ;;
  *) exec ${REAL_GIT} "$@" ;;
esac
step() {
  left=$(($(cat ${dir}/left) - 1)); echo $left >${dir}/left
  if [ $left = 0 ]; then echo "$1 $what" >${dir}/killed; . ${dir}/kill; fi
}
[ $what = move ] && : >${dir}/moving
step before; ${REAL_GIT} "$@"; status=$?; step after
[ $what = move ] && rm ${dir}/moving
exit $status
`;

async function scene() {
  const model = await startScriptedModel([`${block('settings.py', 'B = 0', 'B = 1')}\nDONE`]);
  const dir = tempFolder();
  writeFiles(dir, { git: { executable: standIn(dir) }, left: '-1' });
  const user = newUser(model.profile(), { PATH: `${dir}:${process.env.PATH}`, GIT_EXEC_PATH: dir });
  const start = async () => {
    const child = spawn(process.execPath, [installedPath('dist', 'headless.js'), JSON.stringify(user.home)], {
      env: user.env,
      detached: true,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const exited = once(child, 'exit');
    await once(child, 'message');
    return { pid: child.pid, exited, call: (await connect(user.home)).call };
  };
  let controller = await start();
  onTestFinished(async () => {
    await user.stop();
    await model.stop();
  });

  const repo = adaRepo();
  writeFiles(repo, { 'settings.py': raised('A') });
  git(repo, 'add', '--all');
  writeFiles(repo, { 'settings.py': raised('AD') });
  const [{ id }] = await controller.call('submit', { repo, by, tasks: [raiseTask('B')] });
  const [{ candidate }] = await controller.call('wait', { ids: [id] });
  await controller.call('review', { decisions: [{ id, decision: 'accept', hash: candidate.hash }], by });
  const scratch = join(user.home.dir, 'deliveries');

  return {
    repo,
    id,
    call: (method, params) => controller.call(method, params),
    /** Where the call was killed, or null if it had fewer steps. `alsoGit` is shell for that moment. */
    async killAt(step: number, method, params, alsoGit = '') {
      rmSync(join(dir, 'killed'), { force: true });
      writeFileSync(join(dir, 'kill'), `kill -9 -${controller.pid}\n${alsoGit}`);
      writeFileSync(join(dir, 'left'), String(step));
      const error = await controller.call(method, params).then(
        () => null,
        (thrown) => thrown,
      );
      const where = existsSync(join(dir, 'killed')) ? readFileSync(join(dir, 'killed'), 'utf8').trim() : null;
      if (where) await controller.exited;
      else expect(error).toBeNull();
      return where;
    },
    /** Waits for git, which outlives the controller. */
    gitEnds: () => expect.poll(() => existsSync(join(dir, 'moving')), { timeout: 60_000 }).toBe(false),
    /** As if the kill were a minute ago, so that the next start does not wait for git. */
    age(...files: string[]) {
      const intents = readdirSync(scratch).map((name) => join(scratch, name, 'intent.json'));
      const then = new Date(Date.now() - 60_000);
      for (const file of [...intents, ...files].filter(existsSync)) utimesSync(file, then, then);
    },
    async restart() {
      controller = await start();
      expect(readdirSync(scratch)).toEqual([]);
      return (await controller.call('job', { id })).receipt;
    },
  };
}

const versions = (repo) => [
  git(repo, 'show', 'HEAD:settings.py'),
  git(repo, 'show', ':settings.py'),
  readFileSync(join(repo, 'settings.py'), 'utf8'),
];

async function commitScene() {
  const made = await scene();
  const { repo, id, call } = made;
  const before = gitState(repo);
  return {
    ...made,
    before,
    commit: (step, alsoGit?) => made.killAt(step, 'apply', { id, by, commit: true }, alsoGit),
    /** Whether it was committed. If so, the scene is set back. */
    async isWhole(where) {
      const receipt = await made.restart();
      expect([receipt.step, gitState(repo).locks], where).toEqual([null, []]);
      const isCommitted = gitState(repo).refs !== before.refs;
      if (isCommitted) {
        expect(versions(repo), where).toEqual(['B', 'AB', 'ABD'].map(raised));
        const commit = git(repo, 'rev-parse', 'HEAD').trim();
        expect(receipt, where).toMatchObject({ integration: 'applied', committed: { commit } });
        git(repo, 'reset', '--quiet', 'HEAD~');
        writeFiles(repo, { 'settings.py': raised('A') });
        git(repo, 'add', '--all');
        writeFiles(repo, { 'settings.py': raised('ABD') });
        await call('undo', { id, by });
      } else expect(receipt.integration, where).not.toBe('applied');
      expect(gitState(repo), where).toEqual(before);
      return isCommitted;
    },
  };
}

test('killed at any step of a commit, git is as it was or as it should be, even before the next start', async () => {
  const { repo, before, commit, gitEnds, isWhole } = await commitScene();
  const outcomes = new Map();
  for (let step = 1, where = await commit(step); where; where = await commit(++step)) {
    await gitEnds();
    const { refs, index, locks } = gitState(repo);
    expect([refs === before.refs, locks], where).toEqual([index === before.index, []]);
    outcomes.set(where, await isWhole(where));
  }
  expect(Object.fromEntries(outcomes)).toEqual({
    'before objects': false,
    'after objects': false,
    'before update-index': false,
    'after update-index': false,
    'before move': true,
    'before update-index-in-move': true,
    'after update-index-in-move': true,
    'before update-ref': true,
    'after update-ref': true,
    'after move': true,
  });
});

test('when git dies too, as in a power cut, the next start clears up its locks and what it staged', async () => {
  const { repo, commit, age, isWhole } = await commitScene();
  const lock = (name) => join(repo, '.git', `${name}.lock`);
  for (const [step, at, locks, isCommitted] of [
    [13, 'before move', [], false],
    [14, 'before update-index-in-move', ['index'], false],
    [16, 'before update-ref', ['HEAD', 'refs/heads/main'], false],
    [17, 'after update-ref', [], true],
  ]) {
    const files = locks.map(lock);
    expect(await commit(step, `${files.map((file) => `: >${file}\n`).join('')}kill -9 0`)).toBe(at);
    await expect.poll(() => files.every(existsSync)).toBe(true);
    age(...files);
    expect(await isWhole(at)).toBe(isCommitted);
  }
});

test('killed at any step of a branch, it is there whole or not at all', async () => {
  const { repo, id, killAt, gitEnds, restart } = await scene();
  const before = gitState(repo);
  const branch = (step) => killAt(step, 'branch', { name: `try${step}`, ids: [id], by });
  const outcomes = new Set();
  for (let step = 1, where = await branch(step); where; where = await branch(++step)) {
    await gitEnds();
    const isThere = gitState(repo).refs !== before.refs;
    const receipt = await restart();
    expect([receipt.step, receipt.branched?.branch === `try${step}`], where).toEqual([null, isThere]);
    if (isThere) {
      expect(git(repo, 'show', `try${step}:settings.py`), where).toBe(raised('B'));
      git(repo, 'branch', '-D', `try${step}`);
    }
    expect(gitState(repo), where).toEqual(before);
    outcomes.add(isThere);
  }
  expect(outcomes).toEqual(new Set([false, true]));
  git(repo, 'fsck', '--strict');
});
