import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../../bin/runtime/programs.js';
import { CHECK, exampleRepo, FIX, FIXED_LINE, OBJECTIVE } from '../support/example.ts';
import { git, gitRepo, tempFolder } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';
import { oldNode } from './old-node.ts';

const INSTALL_TIMEOUT_MS = 480_000;

/** `npm test` exports this checkout's npm settings, which a user's shell does not have. */
const usersShell = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(ignore_scripts|local_prefix))/.test(name),
  ),
);

function npm(cwd: string, ...args: string[]) {
  return run('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd, env: usersShell });
}

/** Takes the example from its failing test to an applied fix, starting from Node 20. */
async function expectMainJobToWork(command: string, folder: string) {
  const model = await startScriptedModel([FIX]);
  onTestFinished(model.stop);
  const PATH = [dirname(await oldNode()), dirname(process.execPath), process.env.PATH].join(delimiter);
  const { env, stop } = newUser(`default_model = "scripted"\n${model.profile()}`, { PATH });
  onTestFinished(stop);
  const cwd = exampleRepo();
  const understudy = async (...args: string[]) => JSON.parse(await run(command, [...args, '--json'], { cwd, env }));

  const receipt = await understudy('run', OBJECTIVE, '--check', CHECK);
  expect(receipt).toMatchObject({ verification: 'passed', candidate: { files: ['clock.py'] } });
  await understudy('accept', receipt.id, '--hash', receipt.candidate.hash, '--apply');
  expect(readFileSync(join(cwd, 'clock.py'), 'utf8')).toContain(FIXED_LINE);
  expect(readdirSync(folder)).toEqual(expect.arrayContaining(['.node-path', 'resources']));
}

test('installed from `npm pack`, it runs the main job', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const prefix = tempFolder();
  const tarball = await npm('.', 'pack', '--silent', '--pack-destination', prefix);
  await npm(prefix, 'install', '--global', '--prefix', prefix, `./${tarball}`);

  const folder = join(prefix, 'lib/node_modules/understudy');
  expect(existsSync(join(folder, 'node_modules/node-llama-cpp/llama/localBuilds'))).toBe(false);
  await expectMainJobToWork(join(prefix, 'bin/understudy'), folder);
});

test('installed from a git URL, it builds itself and runs the main job', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  // A repository of the files as they stand, so that uncommitted work is tested too.
  const source = gitRepo();
  const files = git('.', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((file) => existsSync(file))) cpSync(file, join(source, file));
  git(source, 'add', '--all');
  git(source, 'commit', '--quiet', '--message=Understudy');

  const project = gitRepo({ 'package.json': '{}' });
  // The embedded engine's binaries are optional, slow to unpack and not needed here.
  await npm(project, 'install', '--omit=optional', '--node-llama-cpp-postinstall=skip', `git+${pathToFileURL(source)}`);
  await expectMainJobToWork(join(project, 'node_modules/.bin/understudy'), join(project, 'node_modules/understudy'));
});
