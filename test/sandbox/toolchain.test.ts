import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { snapshotOf, type TestFiles, tempFolder, writeFiles } from '../support/repo.ts';
import { openOn, runOne, testSandboxes } from './support.ts';

const says = (text: string) => ({ executable: `#!/bin/sh\necho ${text}\n` });
const SHIM = { executable: '#!/bin/sh\ntouch "$0.ran"\necho shim\n' };
const sandboxes = testSandboxes();
afterEach(() => vi.unstubAllEnvs());

async function run(home: TestFiles, path: string, repo: TestFiles, argv: string[]) {
  const dir = tempFolder();
  writeFiles(dir, { '.ssh/id': 'private', ...home });
  vi.stubEnv('HOME', dir);
  vi.stubEnv('RUSTUP_HOME', undefined);
  const snapshot = await snapshotOf({ README: '', ...repo });
  const sandbox = await openOn(sandboxes, 'bubblewrap', snapshot, { checks: [argv], searchPath: join(dir, path) });
  const seen = (await runOne(sandbox, `cd ${dir} && find . -type f | sort`)).output.split('\n').filter(Boolean);
  return { output: (await runOne(sandbox, argv)).output, seen, ran: existsSync(join(dir, path, `${argv[0]}.ran`)) };
}

describe('a version manager', () => {
  const PYENV = {
    '.pyenv/shims/python3': SHIM,
    '.pyenv/version': '3.9.1\n',
    '.pyenv/versions/3.9.1/bin/python3': says('3.9.1'),
    '.pyenv/versions/3.12.2/bin/python3': says('3.12.2'),
    '.pyenv/versions/3.12.10/bin/python3': says('3.12.10'),
  };
  const installs = (root: string, tool: string) => ({
    [`${root}/shims/node`]: SHIM,
    [`${root}/installs/${tool}/20.1.0/bin/node`]: says('20.1.0'),
    [`${root}/installs/${tool}/22.3.0/bin/node`]: says('22.3.0'),
  });
  const RUSTUP = {
    '.cargo/bin/rustup': SHIM,
    '.cargo/bin/cargo': { link: 'rustup' },
    '.cargo/credentials.toml': 'token',
    '.rustup/settings.toml': 'default_toolchain = "stable-x86"\n',
    '.rustup/toolchains/stable-x86/bin/cargo': says('stable'),
    '.rustup/toolchains/1.80.0-x86/bin/cargo': says('1.80.0'),
  };
  const ASDF = { ...installs('.asdf', 'nodejs'), '.tool-versions': 'nodejs 20.1.0\n' };
  const NVM = { '.nvm/v22/bin/node': says('22'), '.nvm/v22/etc/npmrc': 'token' };

  test.each([
    ["pyenv's global version", PYENV, '.pyenv/shims', {}, 'python3', '3.9.1'],
    ["pyenv's newest match", PYENV, '.pyenv/shims', { '.python-version': '3.12\n' }, 'python3', '3.12.10'],
    ["asdf's global version", ASDF, '.asdf/shims', {}, 'node', '20.1.0'],
    ["asdf's local version", ASDF, '.asdf/shims', { '.tool-versions': 'nodejs 22.3.0' }, 'node', '22.3.0'],
    ['mise', installs('mise', 'node'), 'mise/shims', { 'mise.toml': '[tools]\nnode = "20"' }, 'node', '20.1.0'],
    ["rustup's default", RUSTUP, '.cargo/bin', {}, 'cargo', 'stable'],
    ["rustup's pin", RUSTUP, '.cargo/bin', { 'rust-toolchain.toml': 'channel = "1.80.0"' }, 'cargo', '1.80.0'],
    ['nvm', NVM, '.nvm/v22/bin', {}, 'node', '22'],
  ])('%s is found without running a shim, and shown alone', async (_, home, path, repo, program, version) => {
    const { output, seen, ran } = await run(home, path, repo, [program]);
    expect({ output, ran }).toEqual({ output: `${version}\n`, ran: false });
    expect(seen).toEqual([expect.stringMatching(new RegExp(`${version}.*/bin/${program}$`))]);
  });

  test('takes no path for a version', async () => {
    const home = { ...PYENV, 'other/bin/python3': says('other'), '.pyenv/shims/README': '' };
    const { output, seen } = await run(home, '.pyenv/shims', { '.python-version': '../../other' }, ['python3']);
    expect([output, ...seen].join()).not.toContain('other');
  });
});

test('of a shared folder, only the program is shown', async () => {
  const home = { '.local/bin/lint': says('linted'), '.local/bin/deploy': says('token'), '.local/share/keys': '' };
  expect(await run(home, '.local/bin', {}, ['lint'])).toMatchObject({
    output: 'linted\n',
    seen: ['./.local/bin/lint'],
  });
});

test('a program named by its whole path is shown only if it is on the search path', async () => {
  const dir = tempFolder();
  writeFiles(dir, { 'on/tool': says('on'), 'off/tool': says('off') });
  const [on, off] = [[join(dir, 'on/tool')], [join(dir, 'off/tool')]];
  const options = { checks: [on, off], searchPath: join(dir, 'on') };
  const sandbox = await openOn(sandboxes, 'bubblewrap', await snapshotOf({ README: '' }), options);
  expect([await runOne(sandbox, on), await runOne(sandbox, off)]).toMatchObject([
    { output: 'on\n' },
    { ending: 'not-started' },
  ]);
});

test('a link into a virtualenv brings that virtualenv', async () => {
  const home = {
    '.local/bin/lint': { link: '../pipx/lint/bin/lint' },
    '.local/pipx/lint/pyvenv.cfg': '',
    '.local/pipx/lint/bin/lint': { executable: '#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/../lib/main"\n' },
    '.local/pipx/lint/lib/main': says('linted'),
  };
  expect((await run(home, '.local/bin', {}, ['lint'])).output).toBe('linted\n');
});

test("a repository's own links open nothing of the host", async () => {
  const host = tempFolder();
  writeFiles(host, { 'node_modules/key': 'private', 'bin/python': says('private'), 'lib/key': 'private' });
  const snapshot = await snapshotOf({
    'package.json': '{}',
    node_modules: { link: join(host, 'node_modules') },
    '.venv/pyvenv.cfg': `home = ${host}/bin`,
    '.venv/bin/python': { link: join(host, 'bin/python') },
  });
  const options = { checks: [['node'], ['python']], searchPath: `${snapshot.root}/.venv/bin` };
  const sandbox = await openOn(sandboxes, 'bubblewrap', snapshot, options);
  expect((await runOne(sandbox, `cat node_modules/key ${host}/lib/key; python`)).output).not.toContain('private');
});
