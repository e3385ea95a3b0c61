import { expect, test } from 'vitest';
import { piecesOf } from '../../main/job/smaller/pieces.ts';
import { suspectsIn } from '../../main/job/smaller/suspects.ts';
import { readEdits } from '../../main/judge/reading/edits.ts';
import { withoutHunks } from '../../main/judge/reading/mutants.ts';
import { overlayOf, snapshotOf } from '../support/repo.ts';

const SHOP = `RATE = 3


def fee(amount):
    cents = round(amount)
    assert cents >= 0
    return cents * RATE // 1000


def tip(amount):
    return amount * 15 // 1000


def label(name):
    """For a shelf."""
    shown = name.strip()
    return shown.title()


def receipt(amount):
    return str(fee(amount))
`;
const FILES = { 'shop.py': SHOP, 'CHANGES.md': '# Changes\n', 'test_shop.py': 'from shop import fee\n' };
const snapshot = await snapshotOf(FILES);

type Swap = [string, string];
const FIX: Swap = ['RATE // 1000', 'RATE // 100'];
const STRAY: Swap = ['shown.title()', 'shown.upper()'];
const FLOOR: Swap = ['round(amount)', 'int(amount)'];
const OBJECTIVE = 'The fee is three percent';

/** The target calls `fee`. `sideEffectAt` and `debugAt` are lines of the new file. */
async function suspects(
  swaps: Swap[],
  { objective = OBJECTIVE, files = {}, sideEffectAt = 0, debugAt = 0, executed = [5, 6, 7] } = {},
) {
  const text = swaps.reduce((sofar, [from, to]) => sofar.replace(from, to), SHOP);
  const edits = await readEdits(snapshot, overlayOf({ 'shop.py': text, ...files }));
  let runs = 0;
  const found = await suspectsIn({
    objective,
    evidence: {
      fixed: ['test_shop.py::test_fee'],
      flags: [{ code: 'stray-change', path: 'shop.py', line: debugAt }],
      behaviour: { side_effects: [{ path: 'shop.py', line: sideEffectAt }] },
    },
    pieces: await piecesOf(edits, (path) => path.startsWith('test_')),
    executed: async () => {
      runs++;
      return new Map([['shop.py', executed]]);
    },
  });
  const lines = Object.entries(found).flatMap(([kind, pieces]) =>
    pieces.map(({ hunk }) => `${kind} ${hunk.added.join('').trim()}`),
  );
  return { lines, runs };
}

test.each([
  OBJECTIVE,
  'Fix fee() in shop.py',
  'Make all the tests pass',
  'Fix fee(). test_shop.py fails. Do not change the tests.',
])('a function that has nothing to do with "%s" is a suspect', async (objective) => {
  expect((await suspects([FIX, STRAY], { objective })).lines).toEqual(['unrelated return shown.upper()']);
});

test.each([
  'The fee is three percent, and capitals read better',
  'The fee is three percent. Capitals read better.',
  'The fee is three percent\n- capitals read better',
  'Fix the fee everywhere',
  'Fix the fee on the label',
  'Fix the fee on a shelf',
  'Fix the fee in shop.py',
  'Capitals read better',
  'Fix fee() and add()',
  'Исправь fee и пиши названия заглавными',
])('"%s" may ask for it', async (objective) => {
  expect(await suspects([FIX, STRAY], { objective })).toEqual({ lines: [], runs: 0 });
});

test.each<[string, Swap[], object?]>([
  ['a fix alone', []],
  ['a second hunk in the same function', [FLOOR]],
  ['the same fix in a sibling', [['15 // 1000', '15 // 100']]],
  ['a caller', [['str(fee(amount))', 'repr(fee(amount))']]],
  ['a constant', [['RATE = 3', 'RATE = 3.0']]],
  ['a new function', [['def tip', 'def nothing():\n    pass\n\n\ndef tip']]],
  ['a docstring', [['For a shelf.', 'For a rack.']]],
  ['a change with its docstring', [STRAY, ['For a shelf.', 'In capitals.']]],
  ['a change with a comment', [['shown.title()', 'shown.upper()  # As on the old ones']]],
  ['a change that the changelog tells of', [STRAY], { 'CHANGES.md': '# Changes\n\nLabels are in capitals.\n' }],
  ['a change with a test', [STRAY], { 'test_shop.py': 'from shop import fee, label\n' }],
  [
    'a change with its import',
    [
      ['shown.title()', 'string.capwords(shown)'],
      ['RATE =', 'import string\nRATE ='],
    ],
  ],
])('%s is no suspect, and costs no run', async (_, swaps, files) => {
  expect(await suspects([FIX, ...swaps], { files })).toEqual({ lines: [], runs: 0 });
});

test('a mirrored fix in a sibling is the same fix', async () => {
  const mirrored: Swap[] = [
    ['cents >= 0', 'cents > 0'],
    ['amount * 15 // 1000', 'amount * 15 // 1000 <= 0'],
  ];
  expect((await suspects(mirrored)).lines).toEqual([]);
});

test.each([
  ['a target calls it', [5, 6, 7, 16]],
  ['what the targets call is unknown', []],
])('a function is no suspect when %s', async (_, executed) => {
  expect((await suspects([FIX, STRAY], { executed })).lines).toEqual([]);
});

test('in a function with a side effect, each hunk is a suspect, unless it is the only one', async () => {
  expect((await suspects([FIX, FLOOR], { sideEffectAt: 5 })).lines).toEqual([
    'harmful cents = int(amount)',
    'harmful return cents * RATE // 100',
  ]);
  expect((await suspects([FIX], { sideEffectAt: 7 })).lines).toEqual([]);
});

test('the same fix in a sibling stays, though it has a side effect', async () => {
  expect((await suspects([FIX, ['15 // 1000', '15 // 100']], { sideEffectAt: 11 })).lines).toEqual([]);
});

test('debug output is a suspect in a hunk of its own, unless it was asked for', async () => {
  const print: Swap = ['    cents =', '    print("debug", amount)\n    cents ='];
  const wide = 'Fix the fee, and whatever else is wrong';
  expect((await suspects([FIX, print], { debugAt: 5, objective: wide })).lines).toEqual([
    'debugging print("debug", amount)',
  ]);
  expect((await suspects([FIX, print], { debugAt: 5, objective: 'Fix the fee and log it' })).lines).toEqual([]);
  expect((await suspects([FIX, print, FLOOR], { debugAt: 5 })).lines).toEqual([]);
});

test('undoing every hunk gives the old text, whatever was added and removed', async () => {
  const lines = SHOP.split(/(?<=\n)/);
  for (let seed = 1; seed <= 30; seed++) {
    const text = lines.map(
      (line, at) => [line, line, '', `${line}more\n`, 'other\n'][(((at + 3) ** 2 * seed) % 31) % 5],
    );
    const [edit] = await readEdits(
      snapshot,
      overlayOf({ 'shop.py': text.join('').slice(0, -(seed % 2) || undefined) }),
    );
    expect(withoutHunks(edit, edit.hunks)).toBe(SHOP);
  }
});
