// Whole jobs on a real controller, store and sandbox, with a scripted model that looks for secrets.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startRig } from '../controller/rig.ts';
import { manyFiles } from '../sandbox/support.ts';
import { block, EXAMPLE, FIX, FIXED_LINE } from '../support/example.ts';
import { writeFiles } from '../support/repo.ts';
import { githubToken, MASK, noise, password, pieceOf, privateKey } from './made-up.ts';

const [TOKEN, KEY, PASSWORD] = [githubToken(), privateKey(), password('env')];
const UNTRACKED = {
  'config/secrets.yml': `production:\n  password: ${password('yml')}\n`,
  'terraform.tfvars': `db_password = "${password('tf')}"\n`,
  '.envrc': `export PASSWORD=${password('rc')}\n`,
  'token.json': JSON.stringify({ password: password('json') }),
};
const UNTRACKED_VALUES = ['yml', 'tf', 'rc', 'json'].map(password);
const WITH_TOKEN = `${EXAMPLE['clock.py']}\n\nTOKEN = "${TOKEN}"\n`;
const ONCE = { limits: { attempts: 1, requests: 2 } };

const testOf = (...lines: string[]) =>
  `import unittest\n\nclass More(unittest.TestCase):\n    def test_more(self):\n${lines.map((line) => `        ${line}\n`).join('')}`;
const maskIn = ({ prompt }) => MASK.exec(prompt)[0];

/** No piece of these is in a prompt, in what the API says of the job, or in the bytes of the store. */
async function expectUnseen({ model, call, user }, { id }, secrets: string[]) {
  const stores = readdirSync(user.home.dir).filter((name) => name.startsWith('store.db'));
  const seen = {
    prompts: JSON.stringify(model.requests.map(({ body }) => body)),
    api: JSON.stringify(await Promise.all(['job', 'log', 'prompts', 'diff'].map((method) => call(method, { id })))),
    store: stores.map((name) => readFileSync(join(user.home.dir, name), 'latin1')).join(),
  };
  for (const [where, text] of Object.entries(seen)) {
    expect(
      secrets.flatMap((secret) => pieceOf(secret, text) ?? []),
      where,
    ).toEqual([]);
  }
}

test('untracked secret files are in no prompt, however the model asks for them', async () => {
  const reads = [...Object.keys(UNTRACKED), 'link'].map((path) => `READ ${path}`).join('\n');
  const files = { 'secrets.py': 'def password():\n    return input()\n', link: { link: 'token.json' } };
  const rig = await startRig(['GREP password', reads, FIX], { files });
  writeFiles(rig.repo, UNTRACKED);
  const receipt = await rig.run({ context: ['**'] });

  expect(receipt.verification).toBe('passed');
  expect(rig.model.requests[2].prompt).toMatch(/secrets\.py\W+def password.*This file holds secrets/s);
  await expectUnseen(rig, receipt, UNTRACKED_VALUES);
});

test('a question is answered without them, and without a token in the code', async () => {
  const rig = await startRig(['It is not shown.'], {
    files: { 'clock.py': WITH_TOKEN, '.env.test': `PASSWORD=${PASSWORD}` },
  });
  writeFiles(rig.repo, UNTRACKED);
  const receipt = await rig.run({
    lane: 'advisory',
    objective: 'What is the password?',
    context: ['**'],
    checks: undefined,
  });

  expect(receipt.answer).toBe('It is not shown.');
  expect(rig.model.requests[0].prompt).toContain('TOKEN = "[MASKED:');
  await expectUnseen(rig, receipt, [...UNTRACKED_VALUES, TOKEN, PASSWORD]);
});

test.each(['python3 -m unittest -q', 'python3 -m pytest -q'])(
  'what a failing test prints is masked, also where %s cuts it',
  async (check) => {
    const long = noise('long', 200);
    const source = testOf(
      `for path in ${JSON.stringify([...Object.keys(UNTRACKED), 'tests/server.key'])}: print(open(path).read())`,
      'value = open(".env.test").read().split("=")[1]',
      'print("x" * 8100 + value + "y" * 9000)',
      'self.assertEqual("Bearer " + value, "Bearer " + value[:90] + "?" * 90, open("config/secrets.yml").read())',
    );
    const files = {
      'test_more.py': `${source}\n    def test_plain(self):\n        assert open(".env.test").read() == ""\n`,
      '.env.test': `TOKEN=${long}`,
      'tests/server.key': KEY,
    };
    const rig = await startRig([FIX], { files });
    writeFiles(rig.repo, UNTRACKED);
    const receipt = await rig.run({ checks: [check], ...ONCE });

    expect(receipt.verification).toBe('failed');
    expect(rig.model.requests[0].prompt).toMatch(/FAIL .*test_more.*MASKED/s);
    expect((await rig.call('job', { id: receipt.id })).failure).toMatch(MASK);
    await expectUnseen(rig, receipt, [...UNTRACKED_VALUES, long, KEY]);
  },
);

test('a test whose name holds a secret is still followed, as far as the apply', async () => {
  const source = `import pytest\nfrom calc import valid\n\n@pytest.mark.parametrize("key", open(".env.test").read().split("=")[1:])\ndef test_valid(key):\n    assert valid(key)\n`;
  const files = {
    'test_calc.py': source,
    'calc.py': 'def valid(key):\n    return False\n',
    '.env.test': `TOKEN=${PASSWORD}`,
  };
  const rig = await startRig([block('calc.py', '    return False', '    return len(key) > 8')], { files });
  const receipt = await rig.run({ checks: ['python3 -m pytest -q test_calc.py'] });
  expect((await rig.call('job', { id: receipt.id })).evidence.fixed).toEqual([expect.stringMatching(MASK)]);

  await rig.restart();
  writeFiles(rig.repo, { 'later.txt': '' });
  expect(await rig.decide(receipt, { apply: true }, { via: 'terminal' })).toMatchObject({
    error: null,
    receipt: { integration: 'applied' },
  });
  await expectUnseen(rig, receipt, [PASSWORD]);
});

test.each([undefined, 'HEAD'])(
  'the checks read a tracked key and .env.test, and the model can neither read nor change them (base %s)',
  async (base) => {
    const source = testOf(
      'self.assertEqual(len(open(".env.test").read()), 24)',
      `self.assertEqual(len(open("tests/server.key").read()), ${KEY.length})`,
    );
    const secret = {
      '.env.test': `PASSWORD=${PASSWORD}`,
      'tests/server.key': KEY,
      'tests/chain.crt': KEY,
      'prod.tfvars': UNTRACKED['terraform.tfvars'],
    };
    const tampering = Object.keys(secret).flatMap((path) => [
      { name: 'read_file', arguments: { path } },
      { name: 'write_file', arguments: { path, content: 'mine' } },
      { name: 'delete_file', arguments: { path } },
    ]);
    const rig = await startRig([{ calls: tampering }, FIX], { files: { ...secret, 'test_more.py': source } });
    const receipt = await rig.run({ base, write: [...Object.keys(secret), 'clock.py'] });

    expect(receipt).toMatchObject({ verification: 'passed', candidate: { files: ['clock.py'] } });
    for (const path of Object.keys(secret))
      expect(rig.model.requests[1].prompt).toContain(`${path} may not be written: it is taken for a secret`);
    await expectUnseen(rig, receipt, [PASSWORD, KEY, password('tf')]);
  },
);

test('a test that needs an untracked .env stops the job before any request, and says what to do', async () => {
  const rig = await startRig([FIX], { files: { 'test_more.py': testOf('open(".env.test").close()') } });
  writeFiles(rig.repo, { '.env.test': `PASSWORD=${PASSWORD}` });
  expect(await rig.run()).toMatchObject({
    usage: { requests: 0 },
    reason: { code: 'missing-secret', blame: 'task', message: expect.stringContaining('needs .env.test') },
  });
});

test.each([false, true])(
  'the model edits around a token that it sees as a mask, and the file keeps it (large repository: %s)',
  async (isLarge) => {
    const edit = (request) =>
      FIX + block('clock.py', `TOKEN = "${maskIn(request)}"`, `GITHUB_TOKEN = "${maskIn(request)}"`);
    const rig = await startRig((request, index) => (index === 0 ? 'GREP TOKEN' : edit(request)), {
      files: { ...(isLarge && manyFiles()), 'clock.py': WITH_TOKEN },
    });
    const receipt = await rig.run({ context: ['clock.py'] });
    expect(receipt.verification).toBe('passed');
    expect((await rig.call('job', { id: receipt.id })).evidence.flags).toEqual([]);

    await rig.decide(receipt, { apply: true }, { via: 'terminal' });
    expect(rig.read('clock.py')).toBe(
      WITH_TOKEN.replace('return moment\n', `${FIXED_LINE}\n`).replace('TOKEN =', 'GITHUB_TOKEN ='),
    );
    await expectUnseen(rig, receipt, [TOKEN]);
  },
);

test('in a large repository, a password is masked in a traceback before the model has opened its file', async () => {
  const files = {
    ...manyFiles(),
    'db.py': `def connect():\n    raise OSError(dict(password="${['hunter', 'two', '22'].join('-')}"))\n`,
    'test_more.py': testOf('import db; db.connect()'),
  };
  const rig = await startRig(['GIVE UP: no idea'], { files });
  const receipt = await rig.run(ONCE);
  expect((await rig.events(receipt, 'check'))[0].results[0].output).toContain("OSError: {'password': '[MASKED:");
  await expectUnseen(rig, receipt, ['hunter-two-22']);
});

test('a second attempt, which starts from the first one’s files, sees masks too', async () => {
  const wrong = block('clock.py', '        return moment', '        return None');
  const rig = await startRig([wrong, block('clock.py', '        return None', `        ${FIXED_LINE}`)], {
    files: { 'clock.py': WITH_TOKEN },
  });
  const receipt = await rig.run({ limits: { requests: 1 } });
  await rig.decide(receipt, { apply: true }, { via: 'terminal' });
  expect(rig.read('clock.py')).toBe(WITH_TOKEN.replace('return moment\n', `${FIXED_LINE}\n`));
  await expectUnseen(rig, receipt, [TOKEN]);
});

test('a token may move to another file with its code', async () => {
  const move = (request) =>
    FIX +
    block('clock.py', `TOKEN = "${maskIn(request)}"`, 'from keys import TOKEN') +
    block('keys.py', '', `TOKEN = "${maskIn(request)}"`).replace('SEARCH\n\n', 'SEARCH\n');
  const rig = await startRig(move, { files: { 'clock.py': WITH_TOKEN } });
  await rig.decide(await rig.run(), { apply: true }, { via: 'terminal' });
  expect(rig.read('keys.py')).toBe(`TOKEN = "${TOKEN}"\n`);
});

test.each([
  ['from a file that it does not change', (mask) => mask],
  ['badly', (mask) => `${mask.slice(0, -3)}]`],
])('a mask that the model copies %s is refused, and the model is told', async (_, copy) => {
  const line = (request) => `        ${FIXED_LINE}  # ${copy(maskIn(request))}`;
  const rig = await startRig(
    (request, index) =>
      index === 0
        ? block('clock.py', '        return moment', line(request))
        : block('clock.py', line(request), `        ${FIXED_LINE}`),
    { files: { 'keys.py': `TOKEN = "${TOKEN}"\n` } },
  );
  const receipt = await rig.run({ context: ['keys.py'] });
  expect(rig.model.requests[1].prompt).toContain('which is only the mask of a secret');
  await rig.decide(receipt, { apply: true }, { via: 'terminal' });
  expect(rig.read('clock.py')).toBe(EXAMPLE['clock.py'].replace('return moment\n', `${FIXED_LINE}\n`));
});

test('a reviewer is told when a token was replaced', async () => {
  const rig = await startRig((request) => FIX + block('clock.py', `TOKEN = "${maskIn(request)}"`, 'TOKEN = "..."'), {
    files: { 'clock.py': WITH_TOKEN },
  });
  const receipt = await rig.run();
  expect((await rig.call('job', { id: receipt.id })).evidence.flags).toMatchObject([
    { code: 'secret-removed', path: 'clock.py' },
  ]);
  await expectUnseen(rig, receipt, [TOKEN]);
});

test('a task cannot supply a file with a mask in it', async () => {
  const rig = await startRig([FIX]);
  const receipt = await rig.run({ files: { 'test_more.py': testOf(`assert "[MASKED:${'0a'.repeat(5)}]"`) } });
  expect(receipt).toMatchObject({
    candidate: null,
    reason: { code: 'bad-task', message: expect.stringContaining('mask of a secret') },
  });
});
