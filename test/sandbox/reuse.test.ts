import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createRepos } from '../../main/repo/index.ts';
import { openBubblewrap } from '../../main/sandbox/host/bubblewrap.ts';
import { gitRepo, overlayOf, type TestFiles, tempHome, writeFiles } from '../support/repo.ts';
import { openOn, runOne, testSandboxes } from './support.ts';

// The worst fault here would be to test the user's code, or an installed copy of it, in the candidate's place.

async function opened(root: string, argv: string[], overlays = true) {
  const home = tempHome();
  const sandboxes = testSandboxes(home, { bubblewrap: await openBubblewrap(join(home.dir, 'sandbox'), overlays) });
  const snapshot = await createRepos(home).snapshot(root, { includeIgnored: [] });
  return openOn(sandboxes, 'bubblewrap', snapshot, { checks: [argv] });
}

describe('installed Node packages', () => {
  const CHECK = ['node', '-p', 'require("third-party") + require("lib")'];
  const EDIT = { overlay: overlayOf({ 'packages/lib/index.js': 'module.exports = "candidate"' }) };
  function workspace(installed: (root: string) => TestFiles) {
    const root = gitRepo({
      '.gitignore': 'node_modules',
      'package.json': '{"dependencies": {"third-party": "1", "lib": "file:packages/lib"}}',
      'packages/lib/package.json': '{"name": "lib"}',
      'packages/lib/index.js': 'module.exports = "user"',
    });
    writeFiles(root, {
      'node_modules/.cache/old': '',
      'node_modules/third-party/index.js': 'module.exports = "dependency "',
      ...installed(root),
    });
    return root;
  }
  const linked = () => ({ 'node_modules/lib': { link: '../packages/lib' } });

  test.each([
    ['a relative link', linked],
    ['an absolute link', (root: string) => ({ 'node_modules/lib': { link: join(root, 'packages/lib') } })],
    ['a copy', () => ({ 'node_modules/lib/index.js': 'module.exports = "stale"' })],
    [
      "a copy in pnpm's store",
      () => ({
        'node_modules/lib': { link: '.pnpm/lib@file/node_modules/lib' },
        'node_modules/.pnpm/lib@file/node_modules/lib/index.js': 'module.exports = "stale"',
      }),
    ],
  ])("lead through %s to the candidate's code", async (_, installed) => {
    const sandbox = await opened(workspace(installed), CHECK);
    expect((await runOne(sandbox, CHECK, EDIT)).output).toBe('dependency candidate\n');
  });

  test.each([true, false])('take caches and are never changed (overlays: %s)', async (overlays) => {
    const root = workspace(linked);
    const sandbox = await opened(root, CHECK, overlays);
    const spoil = 'touch node_modules/.cache/new && echo cached; rm -rf node_modules/third-party 2>/dev/null';
    expect((await runOne(sandbox, spoil)).output).toBe('cached\n');
    expect((await runOne(sandbox, CHECK, EDIT)).output).toBe('dependency candidate\n');
    expect(readdirSync(join(root, 'node_modules/.cache'))).toEqual(['old']);
  });
});

describe('a virtualenv', () => {
  const SCRIPT = 'import third_party, demo; print(third_party.NAME, demo.NAME)';
  const STALE = { 'demo/__init__.py': 'NAME = "stale"' };

  test.each([
    ['an editable install', 'elsewhere', (root: string) => ({ 'demo.pth': join(root, 'elsewhere') })],
    ['a plain install of a src layout', 'src', () => STALE],
    ['a plain install of a flat layout', '.', () => STALE],
  ])("leads through %s to the candidate's code", async (_, folder, installed) => {
    const path = join(folder, 'demo/__init__.py');
    const root = gitRepo({
      '.gitignore': '.venv',
      'pyproject.toml': '[project]\nname = "demo"',
      [path]: 'NAME = "user"',
    });
    execFileSync('python3', ['-m', 'venv', '--without-pip', join(root, '.venv')]);
    const site = join(root, '.venv/lib', readdirSync(join(root, '.venv/lib'))[0] ?? '', 'site-packages');
    writeFiles(site, { 'third_party.py': 'NAME = "dependency"', ...installed(root) });
    // Like pytest's own script, this does not put the current folder on the path.
    writeFiles(root, { '.venv/bin/pytest': { executable: `#!${root}/.venv/bin/python\n${SCRIPT}` } });

    const sandbox = await opened(root, ['pytest']);
    const overlay = overlayOf({ [path]: 'NAME = "candidate"' });
    expect((await runOne(sandbox, ['pytest'], { overlay })).output).toBe('dependency candidate\n');
    expect((await runOne(sandbox, 'touch .venv/bin/new')).output).toContain('Read-only');
  });
});
