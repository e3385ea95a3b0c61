import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startRig } from '../controller/rig.ts';
import { block, EXAMPLE, FIX, FIXED_LINE } from '../support/example.ts';
import { git, gitRepo, tempFolder, writeFiles } from '../support/repo.ts';

async function imported(layout, from, reply) {
  const { call } = await startRig([reply]);
  const out = tempFolder();
  const made = await call('importSuite', { layout, from, out });
  const delivered = async (cases) => {
    const { cards } = await call(
      'awaitCampaign',
      await call('startCampaign', { suite: out, cases, models: ['scripted'] }),
    );
    return cards[0].delivered.passes;
  };
  return { ...made, out, delivered, read: (path) => readFileSync(join(out, path), 'utf8') };
}

function folderOf(files) {
  const dir = tempFolder();
  writeFiles(dir, files);
  return dir;
}

test('imports the layout of QuixBugs, keeping the correct program out of the repository', async () => {
  const from = folderOf({
    'conftest.py': 'import pytest\npytest.use_correct = False\n',
    'python_programs/twice.py': 'def twice(n):\n    return n + 2\n',
    'correct_python_programs/twice.py': 'def twice(n):\n    return n * 2\n',
    'python_testcases/test_twice.py':
      'from python_programs.twice import twice\n\ndef test_twice():\n    assert twice(5) == 10\n',
  });
  const suite = await imported(
    'quixbugs',
    from,
    block('python_programs/twice.py', '    return n + 2', '    return n * 2'),
  );
  expect(suite.cases).toEqual(['twice']);
  expect(suite.read('twice/solution/python_programs/twice.py')).toContain('n * 2');
  expect(existsSync(join(suite.out, 'twice/repo/correct_python_programs'))).toBe(false);
  expect(await suite.delivered()).toBe(1);
});

test('imports the layout of the polyglot benchmark, and says what it skipped', async () => {
  const exercise = (language, files, config) =>
    Object.entries({
      ...files,
      '.docs/instructions.md': 'Double it.',
      '.meta/config.json': JSON.stringify({ files: config }),
    }).map(([path, text]) => [`${language}/exercises/practice/twice/${path}`, text]);
  const python = {
    'twice.py': 'def twice(n):\n    pass\n',
    'twice_test.py': 'from twice import twice\n\ndef test_it():\n    assert twice(5) == 10\n',
    '.meta/example.py': 'secret',
  };
  const from = folderOf(
    Object.fromEntries([
      ...exercise('python', python, { solution: ['twice.py'], example: ['.meta/example.py'] }),
      ...exercise(
        'javascript',
        { 'twice.js': '', 'twice.spec.js': "xtest('off', () => {});" },
        { solution: ['twice.js'] },
      ),
      ...exercise('cpp', {}, { solution: [] }),
    ]),
  );
  const suite = await imported('polyglot', from, block('twice.py', '    pass', '    return n * 2'));
  expect(suite).toMatchObject({
    cases: ['javascript-twice', 'python-twice'],
    skipped: [expect.stringContaining('cpp')],
  });
  expect(suite.read('python-twice/task.yaml')).toContain('kind: fix');
  expect(suite.read('javascript-twice/repo/twice.spec.js')).toBe("test('off', () => {});");
  expect(existsSync(join(suite.out, 'python-twice/repo/.meta'))).toBe(false);
  expect(await suite.delivered(['python-*'])).toBe(1);
});

test('turns a commit that changed code and tests into a case', async () => {
  const from = gitRepo({ 'clock.py': EXAMPLE['clock.py'] });
  const commit = (message, files) => {
    writeFiles(from, files);
    git(from, 'add', '--all');
    git(from, 'commit', '--message', message);
  };
  commit('Read a missing offset as UTC', {
    ...EXAMPLE,
    'clock.py': EXAMPLE['clock.py'].replace('return moment\n', `${FIXED_LINE}\n`),
  });
  commit('Only words', { 'README.md': 'Clock' });

  const suite = await imported('history', from, FIX);
  const [name] = suite.cases;
  expect(suite.cases).toHaveLength(1);
  expect(suite.read(`${name}/task.yaml`)).toContain('Read a missing offset as UTC');
  expect([suite.read(`${name}/repo/clock.py`), suite.read(`${name}/repo/test_clock.py`)]).toEqual(
    Object.values(EXAMPLE),
  );
  expect(await suite.delivered()).toBe(1);
});
