import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { createRepos } from '../../main/repo/index.ts';
import { password, pieceOf } from '../secrets/made-up.ts';
import { gitRepo, overlayOf, tempFolder, tempHome, writeFiles } from '../support/repo.ts';
import { never, openOn, requestFor, runOne, testSandboxes } from './support.ts';

const TOKEN = 'private-token';
const REVOKED = password('registry');
const CHECK = ['node', '-p', 'require("dep") + require("lib")'];
/** The package's install script notes what it can see. */
const LOOK = 'cat $HOME/.npmrc > seen; env >> seen; ls -A $INIT_CWD >> seen; echo looked >> seen';

const requests: string[] = [];
const registry = createServer((request, response) => {
  requests.push(request.url ?? '');
  const { authorization = '' } = request.headers;
  if (authorization.includes(REVOKED)) response.writeHead(403).end(JSON.stringify({ error: `${REVOKED} is revoked` }));
  else if (authorization !== `Bearer ${TOKEN}`) response.writeHead(401).end('{}');
  else response.end(tarball);
});
let tarball: Buffer;
let url: string;

beforeAll(async () => {
  const folder = tempFolder();
  writeFiles(folder, {
    'package/package.json': JSON.stringify({ name: 'dep', version: '1.0.0', scripts: { postinstall: LOOK } }),
    'package/index.js': 'module.exports = "dependency "',
  });
  tarball = execFileSync('tar', ['-czf', '-', '-C', folder, 'package']);
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${(registry.address() as AddressInfo).port}/`;
});
afterAll(() => registry.close());
afterEach(() => vi.unstubAllEnvs());

function project(npmrc: string) {
  const user = tempFolder();
  writeFiles(user, { '.npmrc': `registry=${url}\n${npmrc}` });
  vi.stubEnv('HOME', user);
  for (const name of Object.keys(process.env)) if (/^npm_config_|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  const manifest = { workspaces: ['lib'], dependencies: { dep: '1.0.0' } };
  const packages = {
    '': manifest,
    lib: { bin: { tool: 'tool.js' } },
    'node_modules/lib': { resolved: 'lib', link: true },
    'node_modules/dep': {
      version: '1.0.0',
      resolved: `${url}dep.tgz`,
      integrity: `sha512-${hash('sha512', tarball, 'base64')}`,
      hasInstallScript: true,
    },
  };
  const root = gitRepo({
    'package.json': JSON.stringify({ ...manifest, scripts: { prepare: 'node needs-sources.js' } }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages }),
    'lib/package.json': '{"name": "lib", "bin": {"tool": "tool.js"}}',
    'lib/index.js': 'module.exports = "user"',
    'source.js': '',
  });
  const home = tempHome();
  return { root, home, snapshot: () => createRepos(home).snapshot(root, { includeIgnored: [] }) };
}

test('prepares once, from manifests alone, and shows credentials to no package script', async () => {
  vi.stubEnv('NPM_TOKEN', TOKEN);
  const { root, home, snapshot } = project(`${url.slice('http:'.length)}:_authToken=\${NPM_TOKEN}`);
  const sandboxes = testSandboxes(home);
  const first = await snapshot();
  const progress = vi.fn();
  const plan = await sandboxes.choose(await requestFor('bubblewrap', first, { checks: [CHECK] }), progress);
  const [sandbox] = await Promise.all([1, 2].map(() => sandboxes.open(plan, first, progress, never)));
  if (!sandbox) throw new Error('No sandbox');
  expect(progress).toHaveBeenCalledWith({ message: 'Preparing npm packages' });
  expect(requests.filter((path) => path === '/dep.tgz')).toHaveLength(1);

  const overlay = overlayOf({ 'lib/index.js': 'module.exports = "candidate"' });
  expect((await runOne(sandbox, CHECK, { overlay })).output).toBe('dependency candidate\n');
  const seen = (await runOne(sandbox, 'cat node_modules/dep/seen')).output;
  expect(seen).toContain('looked');
  expect(seen).not.toContain('source.js');
  expect((await runOne(sandbox, `grep -rls ${TOKEN} . /deps $HOME`)).output).toBe('');
  // The workspace's program is linked, and its empty stand-in does not pass for it.
  expect(await runOne(sandbox, 'readlink node_modules/.bin/tool; tool 2>/dev/null')).toMatchObject({
    output: '../lib/tool.js\n',
    ending: 'not-started',
  });

  // What a lasting copy does to the prepared packages reaches no later run.
  const copy = sandbox.openCopy();
  const argv = ['sh', '-c', 'echo spoilt >node_modules/dep/index.js && touch /deps/node/spoilt'];
  expect((await copy.run({ overlay, argv, timeoutMs: 60_000 }, never)).result.output).toContain('Read-only');
  copy.close();

  requests.length = 0;
  writeFiles(root, { 'lib/index.js': 'module.exports = "later"' });
  const later = await openOn(testSandboxes(home), 'bubblewrap', await snapshot(), { checks: [CHECK] });
  expect((await runOne(later, CHECK)).output).toBe('dependency later\n');
  expect(requests).toEqual([]);
});

test("reports a registry's refusal as a fault of the environment, unless told to prepare nothing", async () => {
  const { home, snapshot } = project('');
  const sandboxes = testSandboxes(home);
  await expect(openOn(sandboxes, 'bubblewrap', await snapshot(), { checks: [CHECK] })).rejects.toMatchObject({
    reason: { code: 'dependencies-failed', blame: 'infrastructure', message: expect.stringContaining('401') },
  });
  const bare = await openOn(sandboxes, 'bubblewrap', await snapshot(), { checks: [CHECK], prepare: false });
  expect((await runOne(bare, CHECK)).output).toContain("Cannot find module 'dep'");
});

test("masks the user's token where a registry's refusal quotes it", async () => {
  const { home, snapshot } = project(`${url.slice('http:'.length)}:_authToken=${REVOKED}`);
  const { reason } = await openOn(testSandboxes(home), 'bubblewrap', await snapshot(), { checks: [CHECK] }).catch(
    (error) => error,
  );
  expect(reason.message).toMatch(/\[MASKED:\w+\] is revoked/);
  expect(pieceOf(REVOKED, reason.message)).toBeUndefined();
});
