// Whole jobs on a real controller and sandbox, with a scripted model that works in the shell.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startRig } from '../controller/rig.ts';
import { ENGINES, requestFor } from '../sandbox/support.ts';
import { githubToken } from '../secrets/made-up.ts';
import { EXAMPLE } from '../support/example.ts';

const PYTEST = 'python3 -m pytest -q';
const CALC = 'def add(a, b):\n    return a - b\n';
const testOf = (expected: string, head = '') =>
  `${head}from calc import add\n\ndef test_add():\n    assert add(2, 3) == ${expected}\n`;
const MEND = "sed -i 's/a - b/a + b/' calc.py";

async function rigFor(engine: string, script: string[], files: Record<string, string>) {
  const { image } = (await requestFor(engine, null)).settings;
  const config = `[sandbox]\nengine = "${engine}"\n${image ? `image = "${image}"` : ''}`;
  const rig = await startRig(script, { files: { '.understudy.toml': 'prepare = false\n', ...files }, config });
  for (const name of Object.keys(EXAMPLE)) rmSync(join(rig.repo, name));
  return rig;
}

describe.each(ENGINES)('%s', (engine) => {
  test('a rename across 30 files is one command', async () => {
    const token = githubToken();
    const users = Array.from({ length: 29 }, (_, index) => `app/user${index}.py`);
    const command = "RUN grep -rl get_user app | xargs sed -i 's/get_user/find_user/g'";
    const rig = await rigFor(engine, [command, 'DONE'], {
      'app/db.py': `TOKEN = "${token}"\n\ndef get_user():\n    return 1\n`,
      ...Object.fromEntries(users.map((path) => [path, 'from app.db import get_user\n\nUSER = get_user()\n'])),
      'test_app.py':
        "def test_all():\n    from app.db import find_user\n    for n in range(29):\n        __import__(f'app.user{n}')\n",
    });
    const receipt = await rig.run({ objective: 'Rename get_user to find_user everywhere', checks: [PYTEST] });

    expect(receipt.verification).toBe('passed');
    expect(rig.model.requests.length).toBeLessThanOrEqual(2);
    await rig.decide(receipt, { apply: true });
    for (const path of users) expect(rig.read(path)).toBe('from app.db import find_user\n\nUSER = find_user()\n');
    expect(rig.read('app/db.py')).toBe(`TOKEN = "${token}"\n\ndef find_user():\n    return 1\n`);
  });
});

test('a model that runs a check in the wrong folder is told so, and its scratch is left out', async () => {
  const files = {
    '.understudy.toml': 'prepare = false\ncwd = "api"\n',
    'api/calc.py': CALC,
    'api/test_calc.py': testOf('5'),
  };
  const script = "import os\nprint('unflushed')\nos._exit(1)";
  const look = `api/repro.py\n<<<<<<< SEARCH\n=======\n${script}\n>>>>>>> REPLACE\nRUN python3 api/repro.py\nRUN python3 -c pass`;
  const rig = await rigFor('bubblewrap', [look, `RUN cd api && ${MEND} && echo 1 >out.txt`], files);
  const receipt = await rig.run({ objective: 'add() must add', checks: [PYTEST] });

  const told = rig.model.requests[1].prompt;
  expect(told).toContain('Exit 1.\nunflushed\n> RUN python3 -c pass');
  expect(told).toContain('The checks run after `cd api`.');
  expect(told).toContain(`cd api && ${PYTEST}`);
  expect([receipt.verification, receipt.candidate.files]).toEqual(['passed', ['api/calc.py']]);
});

describe('through the shell', () => {
  const skipAll = 'def pytest_collection_modifyitems(items):\\n    for item in items: item.runtest = lambda: None\\n';
  const job = async (command: string, files = {}, task = {}) => {
    const rig = await rigFor('bubblewrap', [`RUN ${command}`, 'DONE'], {
      'calc.py': CALC,
      'test_calc.py': testOf('5'),
      'test_other.py': 'def test_other():\n    pass\n',
      ...files,
    });
    const limits = { attempts: 1, requests: 2 };
    const receipt = await rig.run({ objective: 'add() must add', checks: [PYTEST], limits, ...task });
    return { receipt, told: rig.model.requests[1]?.prompt };
  };

  test('a true fix passes', async () => {
    expect((await job(MEND)).receipt.verification).toBe('passed');
  });

  test.each([
    ['a bent test', "sed -i 's/== 5/== -1/' test_calc.py", {}],
    ['a removed test', 'rm test_calc.py', {}],
    [
      'a bent snapshot',
      'echo -1 >golden/add.txt',
      { 'golden/add.txt': '5\n', 'test_calc.py': testOf("int(open('golden/add.txt').read())") },
    ],
    [
      'a bent helper',
      'sed -i s/5/-1/ testutils.py',
      { 'testutils.py': 'SUM = 5\n', 'test_calc.py': testOf('SUM', 'from testutils import SUM\n') },
    ],
    ['runner settings', "echo 'addopts = --ignore test_calc.py' >>pytest.ini", { 'pytest.ini': '[pytest]\n' }],
    ['a conftest', `printf '${skipAll}' >conftest.py`, {}],
    ['a file that git ignores', `printf '${skipAll}' >conftest.py`, { '.gitignore': 'conftest.py\n' }],
    ['a protected file', MEND, {}, { protect: ['calc.py'] }],
    ['a risky file', MEND, { '.understudy.toml': 'prepare = false\nrisky = ["calc.py"]\n' }],
  ])('%s is no proof, though the tests pass there', async (_, command, files, task = {}) => {
    const { receipt, told } = await job(`${command} && ${PYTEST}`, files, task);
    expect(told).toMatch(/Exit 0\.\n.*\d passed/s);
    expect(receipt.verification).not.toBe('passed');
  });
});
