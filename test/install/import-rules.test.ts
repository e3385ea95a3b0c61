import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../../main/platform/run.ts';

const FILES = {
  'main/app/shell.ts': "import 'electron'; import '../store/fine.ts';",
  'main/cli/command.ts': 'export type Command = string;',
  'main/store/fine.ts': "import '../../shared/fine.ts';",
  'main/store/type-upward.ts': "import type { Command } from '../cli/command.ts'; export type Row = Command;",
  'main/store/lazy-upward.ts': "await import('../cli/command.ts');",
  'main/store/electron.ts': "import 'electron';",
  'main/repo/a.ts': "import './b.ts';",
  'main/repo/b.ts': "import './a.ts';",
  'main/unplaced/file.ts': "import '../store/fine.ts';",
  'shared/fine.ts': 'export {};',
  'shared/reaching.ts': "import '../main/store/fine.ts';",
  'renderer/view.tsx': "import '../main/store/fine.ts'; export const View = <T,>(_: T) => <b />;",
  'renderer/files.ts': "import 'node:fs';",
};

test('the import rules catch each kind of violation, and nothing else', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'understudy-imports-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'), 'junction');
  for (const [path, source] of Object.entries(FILES)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), source);
  }
  const args = ['--config', resolve('.dependency-cruiser.js'), '--output-type', 'json', 'shared', 'main', 'renderer'];
  const { stdout } = await run(process.execPath, [resolve('node_modules/.bin/depcruise'), ...args], { cwd });
  const { violations } = JSON.parse(stdout.toString()).summary;

  expect(violations.map(({ rule, from }) => `${rule.name} ${from}`).sort()).toEqual([
    'electron-only-in-the-shell main/store/electron.ts',
    'every-folder-has-a-layer main/unplaced/file.ts',
    'imports-point-down main/store/lazy-upward.ts',
    'imports-point-down main/store/type-upward.ts',
    'no-cycles main/repo/a.ts',
    'no-node-in-pages renderer/files.ts',
    'pages-use-only-shared renderer/view.tsx',
    'shared-stands-alone shared/reaching.ts',
  ]);
});
