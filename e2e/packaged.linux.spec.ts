import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { chromium } from '@playwright/test';
import { installedPath } from '../main/platform/install.ts';
import { run } from '../main/platform/run.ts';
import { CHECK, exampleRepo, FIXED_LINE, OBJECTIVE } from '../test/support/example.ts';
import { ggufFile } from '../test/support/ollama.ts';
import { tempFolder } from '../test/support/repo.ts';
import { freePort, startServer } from '../test/support/server-process.ts';
import { expect, test } from './support/dock.ts';
import { ELECTRON_FLAGS, type Installation } from './support/installation.ts';

// Outside the checkout, so that nothing missing from the package can be found in the project's node_modules.
const out = join(tempFolder(), 'with a space');
const unpacked = join(out, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
const command = join(out, 'understudy');

test.beforeAll(async () => {
  const built = await run(process.execPath, [installedPath('scripts', 'package.ts'), '--dir', '--out', out]);
  expect(built.code, `${built.stdout}${built.stderr}`).toBe(0);
  symlinkSync(join(unpacked, 'resources/bin/understudy'), command);
});

/** The packaged command, reached through a link, on a machine with no Node. */
async function understudy({ env }: Installation, ...args: string[]) {
  const { stdout, stderr } = await run(command, [...args, '--json'], { env: { ...env, PATH: '/usr/bin:/bin' } });
  expect(stdout.length, stderr).toBeGreaterThan(0);
  return JSON.parse(stdout.toString());
}

test('the packaged dock runs the main job', async ({ installation }) => {
  // The fuses shut Node's inspector out, so the page is reached through Chromium's.
  const port = await freePort();
  const app = await startServer(
    join(unpacked, 'understudy-dock'),
    [`--remote-debugging-port=${port}`, '--inspect=0', ...ELECTRON_FLAGS],
    {
      env: installation.env,
      isReady: (log) => log.includes('DevTools listening'),
    },
  );
  try {
    const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await page.getByRole('button', { name: 'Expand' }).click();
    await page.evaluate('understudy.call("status", {})');
    expect(await understudy(installation, 'status')).toMatchObject({ host: 'dock', pid: app.pid });
    expect(app.log()).not.toContain('Debugger listening');

    const repo = exampleRepo();
    const receipt = await understudy(installation, 'run', OBJECTIVE, '--check', CHECK, '--repo', repo);
    expect(receipt).toMatchObject({ verification: 'passed', review: 'pending' });
    await page.getByRole('listitem').filter({ hasText: OBJECTIVE }).click();
    await page.getByRole('button', { name: 'Accept and apply' }).click();
    await expect.poll(() => readFileSync(join(repo, 'clock.py'), 'utf8')).toContain(FIXED_LINE);
  } finally {
    await app.stop();
  }
});

test('the packaged MCP server starts a headless controller when there is no dock', async ({ installation }) => {
  const client = new Client({ name: 'supervisor', version: '1' });
  try {
    await client.connect(new StdioClientTransport({ command, args: ['mcp'], env: installation.env }));
    const tasks = [{ objective: OBJECTIVE, checks: [CHECK] }];
    const { content } = await client.callTool({ name: 'delegate', arguments: { repo: exampleRepo(), tasks } });
    expect(JSON.parse((content as { text: string }[])[0].text).jobs).toMatchObject([{ verification: 'passed' }]);
    expect((await understudy(installation, 'status')).host).toBe('headless');
  } finally {
    await client.close();
    await installation.stop();
  }
});

test('the packaged engine runs a real model', async ({ installation }) => {
  const model = JSON.stringify(await ggufFile());
  installation.configure(
    `[models.small]\nbackend = "embedded"\nmodel = ${model}\ncontext = 4096\nmax_output = 16\nthreads = 1\n`,
  );
  try {
    const receipt = await understudy(
      installation,
      'ask',
      'What is two plus two?',
      '--model',
      'small',
      '--repo',
      exampleRepo(),
    );
    expect(receipt.usage.output_tokens, JSON.stringify(receipt.reason)).toBeGreaterThan(0);
  } finally {
    await installation.stop();
  }
});

test('the package holds every resource that the product reads', () => {
  const missing = readdirSync(installedPath('resources'), { recursive: true, encoding: 'utf8' })
    .filter((path) => !/^(icons\/app|launchers)|__pycache__/.test(path))
    .filter((path) => !existsSync(join(unpacked, 'resources/app/resources', path)));
  expect(missing).toEqual([]);
});
