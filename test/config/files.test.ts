import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfig, readRepoConfig } from '../../main/config/settings.ts';
import { readTaskFile } from '../../main/config/task-file.ts';
import { tempFolder, tempHome } from '../support/repo.ts';

const TASK = 'objective: Fix it\nchecks: ["pytest -q"]\nwrite: ["src/a.py"]\nkind: fix\n';
const CONFIG = 'default_model = "coder"\n\n[models.coder]\nbackend = "ollama"\nmodel = "m"\n';

function task(content) {
  const file = join(tempFolder(), 'task.yaml');
  writeFileSync(file, content);
  return readTaskFile(file);
}

function config(content) {
  const home = tempHome();
  writeFileSync(home.configFile, content);
  return readConfig(home);
}

const said = (reading) =>
  reading.then(
    () => 'no error',
    ({ reason }) => `${reason.message} ${reason.remedy}`,
  );

test.for([
  ['a BOM and CRLF', `\ufeff${TASK.replaceAll('\n', '\r\n')}`],
  ['a Windows path', TASK.replace('"src/a.py"', "'.\\src\\a.py'")],
  ['other letter case', TASK.replace('fix\n', 'Fix\n')],
  ['curled quotes', TASK.replace(/"(.*)"/g, '“$1”')],
  ['single strings', TASK.replace(/[[\]]/g, '')],
  [
    'JSON with tabs',
    JSON.stringify({ objective: 'Fix it', checks: 'pytest -q', write: 'src/a.py', kind: 'fix' }, null, '\t'),
  ],
])('a task file with %s reads as a clean one', async ([, content]) => {
  expect(await task(content)).toEqual(await task(TASK));
});

test.for([
  [TASK.replace('checks', 'check'), 'line 2: unknown key "check". Did you mean "checks"?'],
  [`${TASK}limits:\n  # attempts: many\n  attempts: many`, 'line 7: limits.attempts must be a number'],
  [TASK.replace('src/a.py', '/etc/passwd'), 'line 3: write names "/etc/passwd", which is outside the repository'],
  [TASK.replace('src/a.py', 'src\\main.py'), 'line 3: this is not valid YAML or JSON'],
  [TASK.replace('src/a.py', 'src\\test.py'), 'line 3: write has a control character'],
  [TASK.replace('fix\n', 'bug\n'), 'line 4: kind must be one of fix, change, refactor, tests'],
  [TASK.replace('kind: ', 'kind:\u00a0'), 'no-break space'],
  ['', 'objective is missing'],
  [Buffer.from(`\ufeff${TASK}`, 'utf16le'), 'it is not UTF-8 text. Save it as UTF-8.'],
])('a wrong task file is told where and why (%#)', async ([content, message]) => {
  expect(await said(task(content))).toContain(message);
});

test('a config file as Windows saves it reads as a clean one', async () => {
  expect(await config(`\ufeff${CONFIG.replace('ollama', 'Ollama').replaceAll('\n', '\r\n')}`)).toEqual(
    await config(CONFIG),
  );
});

test.for([
  [`${CONFIG}contxt = 9`, 'line 6: unknown key "models.coder.contxt". Did you mean "context"?'],
  [CONFIG.replace('"m"', '“m”'), 'line 5: this is not valid TOML'],
  [CONFIG.replace('"m"', '"C:\\models\\m.gguf"'), 'forward slashes'],
  [CONFIG.replace('model = "m"', ''), 'line 3: models.coder.model is missing'],
])('a wrong config file is told where and why (%#)', async ([content, message]) => {
  expect(await said(config(content))).toContain(message);
});

test('a repository cannot name an endpoint', async () => {
  const root = tempFolder();
  writeFileSync(join(root, '.understudy.toml'), CONFIG);
  expect(await said(readRepoConfig(root))).toContain('unknown key "models"');
});
