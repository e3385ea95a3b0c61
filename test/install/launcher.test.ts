import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { which } from '../../bin/runtime/programs.js';
import { isSupported } from '../../bin/runtime/version.js';
import { run } from '../../main/platform/run.ts';
import { oldNode } from './old-node.ts';

/** Stands in for the CLI, to show what reaches it. */
const PROBE = `
const args = process.argv.slice(2);
if (args[0] === 'wait') {
  if (args[1]) process.on(args[1], () => process.exit(7));
  console.log('waiting');
  setTimeout(() => {}, 60_000);
} else {
  console.log(JSON.stringify({ version: process.version, args, input: require('node:fs').readFileSync(0, 'utf8'), path: process.env.PATH }));
  process.exitCode = 2;
}`;

let node20: string;
let home: string;
let env: Record<string, string>;

beforeAll(async () => {
  node20 = await oldNode();
});

beforeEach(async () => {
  home = mkdtempSync(join(tmpdir(), 'understudy launcher '));
  cpSync('bin', join(home, 'package/bin'), { recursive: true });
  put('package/package.json', '{ "type": "module" }');
  put('package/dist/cli.cjs', PROBE);
  mkdirSync(join(home, 'path'));
  for (const program of ['tar', 'gzip']) symlinkSync(which(program) as string, join(home, 'path', program));
  env = { HOME: home, PATH: join(home, 'path'), NODEJS_ORG_MIRROR: (await mirror({})).url };
  return () => rmSync(home, { recursive: true, force: true });
});

function put(path: string, content: string) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), content, { mode: 0o755 });
}

const installNode = (folder: string) => put(`${folder}/bin/node`, `#!/bin/sh\nexec '${process.execPath}' "$@"\n`);
const launcher = () => join(home, 'package/bin/understudy.js');

async function launch(node = node20) {
  const { code, stdout, stderr } = await run(node, [launcher(), 'two words', '--json'], { env, input: 'héllo' });
  return { code, stderr, seen: stdout.length > 0 ? JSON.parse(stdout.toString()) : undefined };
}

const reachedTheCli = () => ({
  code: 2,
  seen: { version: process.version, args: ['two words', '--json'], input: 'héllo', path: env.PATH },
});

async function mirror(files: Record<string, string | Buffer>) {
  const requests: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requests.push(url);
    const file = files[url.replace('/latest-v24.x/', '')];
    response.writeHead(file ? 200 : 404).end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

async function publishRelease({ isDamaged = false } = {}) {
  const name = `node-v24.0.0-${process.platform}-${process.arch}.tar.gz`;
  installNode('release');
  await run('tar', ['-czf', name, 'release'], { cwd: home });
  const archive = readFileSync(join(home, name));
  const checksums = `${createHash('sha256').update(archive).digest('hex')}  ${name}\n`;
  const { url, requests } = await mirror({ 'SHASUMS256.txt': checksums, [name]: archive.subarray(isDamaged ? 1 : 0) });
  env.NODEJS_ORG_MIRROR = url;
  return requests;
}

test.each([
  ['v20.20.2', false],
  ['v22.17.1', false],
  ['v22.18.0', true],
  ['v23.1.0', false],
  ['v24.0.0', true],
  ['100.0.0', true],
  ['lts', false],
])('%s is supported: %s', (version, supported) => {
  expect(isSupported(version)).toBe(supported);
});

test('runs the CLI itself on a new Node', async () => {
  expect(await launch(process.execPath)).toEqual({ ...reachedTheCli(), stderr: '' });
});

test.each([
  '.nvm/versions/node/v24.1.0',
  '.local/share/fnm/node-versions/v24.1.0/installation',
  '.volta/tools/image/node/24.1.0',
])('on Node 20, hands arguments, input and status through a Node in %s', async (folder) => {
  installNode(folder);
  expect(await launch()).toEqual({ ...reachedTheCli(), stderr: '' });
});

test('passes over a broken installation', async () => {
  put('.nvm/versions/node/v24.9.0/bin/node', '#!/bin/sh\nexit 1\n');
  installNode('.nvm/versions/node/v24.1.0');
  expect(await launch()).toMatchObject(reachedTheCli());
});

test('remembers the Node under another home folder, and looks again once it is gone', async () => {
  installNode('.nvm/versions/node/v24.1.0');
  await launch();
  env.HOME = join(home, 'other');
  expect(await launch()).toMatchObject(reachedTheCli());

  rmSync(join(home, '.nvm'), { recursive: true });
  installNode('other/.volta/tools/image/node/24.1.0');
  expect(await launch()).toMatchObject(reachedTheCli());
});

test('downloads Node once for launches that race, and says so only on standard error', async () => {
  const requests = await publishRelease();
  const launches = await Promise.all([launch(), launch(), launch()]);
  expect(launches).toMatchObject([reachedTheCli(), reachedTheCli(), reachedTheCli()]);
  expect(launches.map(({ stderr }) => stderr).join()).toContain('Getting Node 24');
  expect(requests.filter((url) => url.endsWith('.tar.gz'))).toHaveLength(1);
});

test('refuses a damaged download with a remedy and no stack, and recovers afterwards', async () => {
  await publishRelease({ isDamaged: true });
  const { code, stderr, seen } = await launch();
  expect({ code, seen }).toEqual({ code: 1, seen: undefined });
  expect(stderr).toContain('does not match its checksum');
  expect(stderr).toMatch(/Could not get Node 24\. Install it from .*\n$/);
  expect(stderr).not.toMatch(/^\s+at /m);

  await publishRelease();
  expect(await launch()).toMatchObject(reachedTheCli());
});

test('says what to do when the package was never built', async () => {
  rmSync(join(home, 'package/dist'), { recursive: true });
  expect(await launch()).toMatchObject({ code: 1, stderr: expect.stringContaining('npm run setup') });
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)('passes %s on, and ends as the CLI does', async (signal) => {
  installNode('.nvm/versions/node/v24.1.0');
  const signalled = async (args: string[]) => {
    const child = spawn(node20, [launcher(), 'wait', ...args], { env });
    await once(child.stdout, 'data');
    child.kill(signal);
    return once(child, 'close');
  };
  expect(await signalled([signal])).toEqual([7, null]);
  expect(await signalled([])).toEqual([null, signal]);
});
