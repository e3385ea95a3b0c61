import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits, editsBetween } from '../../main/repo/lines.ts';
import { git, overlayOf, type TestFile, type TestFiles, tempFolder, writeFiles } from '../support/repo.ts';
import { fault, stateOf, workbench } from './support.ts';

const line = fc.constantFrom('a\n', 'b\n', 'c\n', '\n', 'é\n', 'd\r\n', '-- x\n', '++ y\n', '@@ z\n', '\\ w\n', 'open');
const text = fc.array(line, { maxLength: 30, size: 'max' }).map((lines) => lines.join(''));
const content = fc.oneof(
  { weight: 5, arbitrary: text },
  text.map((executable) => ({ executable })),
  fc.uint8Array({ maxLength: 120, size: 'max' }).map((bytes) => Buffer.from(bytes)),
  fc.constantFrom({ link: 'x' }, { link: 'y' }),
);
const name = fc.constantFrom('x', 'a/y', 'with space.txt', 'é/ü ñ', 'q"uo\\te', 'tab\tname', ':odd*');
const tree = fc.dictionary(name, content) as fc.Arbitrary<TestFiles>;

test('edits turn one list of lines into the other', () => {
  const lines = fc.array(line, { maxLength: 40, size: 'max' });
  const property = fc.property(lines, lines, (before, after) => {
    expect(applyEdits(before, editsBetween(before, after))).toEqual(after);
  });
  return fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a file whose every line has moved still gives a right diff', () => {
  const before = Array.from({ length: 20_000 }, (_, index) => `${index}\n`);
  expect(applyEdits(before, editsBetween(before, before.toReversed()))).toEqual(before.toReversed());
});

test('git and readPatch both make the candidate of its patch', async () => {
  const { repos, snapshot } = workbench({});
  const empty = await snapshot();
  const property = fc.asyncProperty(tree, tree, async (before, after) => {
    const from = await repos.derive(empty, overlayOf(before));
    const deleted = Object.fromEntries(Object.keys(before).map((path) => [path, null]));
    const candidate = await repos.freeze(from, overlayOf({ ...deleted, ...after }));
    fc.pre(candidate.changes.length > 0);
    const patch = String(await repos.patch(candidate.changes));
    const [work, wanted, file] = [tempFolder(), tempFolder(), join(tempFolder(), 'patch')];
    writeFiles(work, before);
    writeFiles(wanted, after);
    writeFileSync(file, patch);
    git(work, 'apply', '--whitespace=nowarn', file);
    const loosely = (root: string) => JSON.parse(JSON.stringify(stateOf(root)).replace(/":"([67])\d\d/g, '":"$1'));
    expect(loosely(work)).toEqual(loosely(wanted));
    expect(await repos.freeze(from, await repos.readPatch({ ...from, barred: async () => null }, patch))).toEqual(
      candidate,
    );
  });
  await fc.assert(property, { seed: 2, numRuns: 80 });
});

test('shows hunks with their context and counts', async () => {
  const numbers = Array.from({ length: 20 }, (_, index) => `${index + 1}\n`).join('');
  const { repos, changes } = workbench({ n: numbers, image: Buffer.from([0, 1]) });
  const made = await changes({ n: numbers.replace('2\n', 'é\nx\n').replace('20\n', '20'), image: null });
  expect(await repos.diff(made)).toEqual([
    { path: 'image', old_mode: 'file', new_mode: null, binary: true, added: 0, removed: 0, hunks: [] },
    {
      ...{ path: 'n', old_mode: 'file', new_mode: 'file', binary: false, added: 3, removed: 2 },
      hunks: [
        { old_start: 1, new_start: 1, lines: [' 1', '-2', '+é', '+x', ' 3', ' 4', ' 5'] },
        { old_start: 17, new_start: 18, lines: [' 17', ' 18', ' 19', '-20', '+20', '\\ No newline at end of file'] },
      ],
    },
  ]);
});

test('reads what git writes, renames and odd settings included', async () => {
  const body = 'one\n\ntwo\nthree\nfour\nfive\n';
  const { root, repos, snapshot } = workbench({ 'old name': body, 'é.txt': `é\n${body}`, gone: 'x\n', same: 'pure\n' });
  const before = await snapshot();
  git(root, 'mv', 'old name', 'new name');
  git(root, 'mv', 'same', 'moved');
  git(root, 'rm', '-q', 'gone');
  writeFiles(root, { 'new name': `${body}six\n`, 'é.txt': `ü\n${body}`, empty: '', run: { executable: '#!\n' } });
  git(root, 'add', '-A');
  for (const setting of [
    'diff.noprefix',
    'diff.mnemonicPrefix',
    'diff.suppressBlankEmpty',
    'core.quotePath=false',
    'diff.context=0',
  ]) {
    const overlay = await repos.readPatch(before, git(root, '-c', setting, 'diff', '--cached', '-M'));
    expect((await repos.derive(before, overlay)).id, setting).toBe((await snapshot()).id);
  }
});

const HEAD = '--- a/f\n+++ b/f\n';
const SWAP = `${HEAD}@@ -1,2 +1,2 @@\n a\n-b\n+c\n`;

test.each<[string, TestFile, string, TestFile]>([
  ['in a code fence', 'a\nb\n', `Here:\n\`\`\`diff\n${SWAP}\`\`\`\n`, 'a\nc\n'],
  ['saved with a BOM and CRLF', 'a\nb\n', `\ufeff${SWAP.replaceAll('\n', '\r\n')}`, 'a\nc\n'],
  ['with no last newline', 'a\nb\n', SWAP.trimEnd(), 'a\nc\n'],
  ['with LF for a CRLF file', 'a\r\nb\r\n', SWAP, 'a\r\nc\r\n'],
  ['whose line numbers are off', 'x\na\nb\n', SWAP, 'x\na\nc\n'],
  ['for a Latin-1 file', Buffer.from('a\nb\n\xe9\n', 'latin1'), SWAP, Buffer.from('a\nc\n\xe9\n', 'latin1')],
  ['for a script', { executable: 'a\nb\n' }, SWAP, { executable: 'a\nc\n' }],
])('reads a patch %s', async (_name, before, patch, after) => {
  const { repos, snapshot } = workbench({ f: before });
  expect(await repos.readPatch(await snapshot(), patch)).toEqual(overlayOf({ f: after }));
});

const create = (path: string) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;
const link = (to: string) =>
  `diff --git a/l b/l\nnew file mode 120000\n${create('l').replace('+x', `+${to}`)}\\ No newline\n`;

test('refuses a patch with no single safe reading, and says why', async () => {
  const { repos, snapshot } = workbench({ f: 'x\na\nb\na\nb\n', '.gitignore': '*.log\n' });
  const taken = await snapshot();
  for (const [patch, message] of [
    ['just words', 'not a unified diff'],
    [SWAP, 'several other places'],
    [SWAP.replace('-b', '-z'), 'does not match'],
    [SWAP.replace('+c\n', ''), 'Line 6 of the patch does not agree'],
    [`${SWAP}+more\n`, 'Line 7 of the patch is past'],
    [`${SWAP}\n@@ -4 +4 @@\n-a\n+b\n`, 'belongs to no file'],
    [SWAP.replaceAll('/f', '/g'), 'does not exist'],
    [create('f'), 'which exists'],
    [create('../out'), 'not a plain path'],
    [create('.git/config'), 'git itself'],
    [create('.env'), 'secret'],
    [create('x.log'), 'ignores'],
    ['--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n', 'not all of its lines'],
    ['diff --git a/f b/f\nindex 1..2 100644\nBinary files a/f and b/f differ\n', 'binary'],
    ...['../out', '/etc', 'other/../x', '.git/config'].map((target) => [link(target), 'lead out']),
  ] as const) {
    await expect(repos.readPatch(taken, patch), patch).rejects.toSatisfy(fault('bad-patch', message));
  }
});

test('a mangled patch is read or refused, never a crash', async () => {
  const { repos, snapshot, changes } = workbench({ f: 'a\nb\n', bin: Buffer.from([0]) });
  const taken = { ...(await snapshot()), barred: async () => null };
  const patch = String(await repos.patch(await changes({ f: 'a\nc', bin: Buffer.from([0, 1]), g: { link: 'f' } })));
  const property = fc.asyncProperty(fc.nat(patch.length), fc.nat(30), fc.string(), async (at, cut, noise) => {
    const outcome = await repos
      .readPatch(taken, patch.slice(0, at) + noise + patch.slice(at + cut))
      .catch((error) => error);
    expect(outcome instanceof Map || fault('bad-patch')(outcome)).toBe(true);
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
});
