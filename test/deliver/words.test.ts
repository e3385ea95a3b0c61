import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { code, prose } from '../../main/deliver/markdown.ts';
import { messageOf } from '../../main/deliver/message.ts';
import { pullRequestOf } from '../../main/deliver/pull-request.ts';
import { styleOf } from '../../main/deliver/style.ts';
import { ONLY_KNOWN } from '../../main/judge/runs/known-findings.ts';

const WORK = { objective: 'Timestamps without an offset are UTC.', kind: 'fix', files: ['src/clock/parse.py'] };
const TEXT = 'imestamps without an offset are UTC';
const message = (log, work = {}) => messageOf({ ...WORK, ...work }, styleOf(log));

test.each([
  [[], `T${TEXT}`],
  [['init'], `T${TEXT}`],
  [['add one', 'mend two', 'Release 1.0'], `t${TEXT}`],
  [['Add one.', 'Mend two. (#12)', 'Release 1.0'], `T${TEXT}.`],
  [['feat: add one', 'chore!: drop two', 'Initial commit'], `fix: t${TEXT}`],
  [['feat(clock): Add one', 'fix(cli): Mend two'], `fix(clock): T${TEXT}`],
  [['feat(api): add one', 'fix(cli): mend two'], `fix: t${TEXT}`],
  [['BUG: Mend one', 'ENH: Add two'], `BUG: T${TEXT}`],
  [['✨ Add one', '📝 Say two'], `🐛 T${TEXT}`],
  [['src/clock: add one', 'net/http: mend two'], `src/clock: t${TEXT}`],
  [['[cli] Add one', '[api] Mend two'], `[clock] T${TEXT}`],
])('after %j', (log, subject) => expect(message(log)).toBe(subject));

test.each([
  [{ objective: 'Explain the zones', files: ['README.md'] }, 'docs: explain the zones'],
  [{ objective: 'Cover the zones', kind: 'tests' }, 'test: cover the zones'],
  [{ objective: 'Add named zones' }, 'feat: add named zones'],
  [{ objective: 'perf(clock): Parse once' }, 'perf(clock): parse once'],
  [{ objective: 'parseDate keeps the zone' }, 'fix: parseDate keeps the zone'],
  [{ objective: 'UTC is the default' }, 'fix: UTC is the default'],
  [
    { objective: 'Keep the zone. It was lost.\r\nSee \u001b[2J' },
    'fix: keep the zone\n\nIt was lost.\nSee ⟨U+001B⟩[2J',
  ],
  [
    { objective: 'Keep the zone of a timestamp that has one, so that invoices from abroad get the right day' },
    'fix: keep the zone of a timestamp that has one\n\nKeep the zone of a timestamp that has one, so that invoices from abroad\nget the right day',
  ],
  [
    { objective: 'Give type annotations and docstrings to each and every public function in src/clock/parse.py' },
    expect.stringMatching(/^fix: give type annotations and docstrings to each and every… \(parse.py\)\n/),
  ],
])('%j', (work, expected) => expect(message(['fix: mend one'], work)).toEqual(expected));

const PIECES = ['a', 'Zone', ' ', ' ', '\n', '. ', ', ', '`', '``', '*', '_', '[', '](', ')', '<b>', '&lt;', '\\', '|'];
const anyText = fc
  .array(fc.constantFrom(...PIECES, '@ada', '#1', 'https://', 'www.', ':x:', '$', '~', 'fix: ', '😀'), {
    maxLength: 60,
    size: 'max',
  })
  .map((pieces) => pieces.join(''));
const letters = (text) => text.replace(/[^a-z]/gi, '').toLowerCase();

test('any objective gives a subject of one short line, and loses no word', async () => {
  const property = fc.property(anyText, fc.constantFrom([], ['fix: mend one.']), (text, log) => {
    const objective = `Keep ${text}`;
    const written = message(log, { objective });
    expect(written).toMatch(/^[^\n]{1,72}(\n\n[\s\S]+)?$/u);
    expect(letters(written)).toContain(letters(objective));
  });
  await fc.assert(property, { seed: 17, numRuns: 300 });
});

test('any text stays text in Markdown', async () => {
  // CommonMark's rule for a code span.
  const outsideCode = (markdown) => markdown.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
  const property = fc.property(anyText, (text) => {
    expect(outsideCode(code(text))).toBe('');
    expect(outsideCode(prose(text))).not.toMatch(/[\n\\`*_~[\]<>&|$@#]|:\/\/|www\.\w|:x:/);
    expect(letters(prose(text))).toBe(letters(text));
  });
  await fc.assert(property, { seed: 17, numRuns: 300 });
  expect(prose('Tell @ada of `a b`, then parse_date.')).toBe('Tell `@ada` of `a b`, then `parse_date`.');
});

test('a pull request says first what is unproved or has side effects, and marks a list that is cut', () => {
  const job = (commit, receipt, evidence = {}) => ({
    receipt: {
      objective: 'Do it',
      verification: 'passed',
      evidence: '1 of 1',
      branched: { commit, subject: 'Do it' },
      ...receipt,
    },
    evidence: { flags: [], ...evidence },
  });
  const effect = { call: 'fee(0)', before: '2', after: '<b>0</b>' };
  const fixed = Array.from({ length: 13 }, (_, index) => `test_${index}`);
  const jobs = [
    job('aaaaaaa', { verification: 'unproved', evidence: 'No test tells.', objective: 'Tidy\n# up' }),
    job(
      'bbbbbbb',
      {},
      { fixed, flags: [{ code: 'side-effect' }], behaviour: { side_effects: [effect], meant: [], unexecuted: [] } },
    ),
  ];
  const { body } = pullRequestOf(jobs, 'ccccccc', [
    { argv: ['pytest'], passed: false, tests: null },
    { argv: ['ruff'], passed: true, output: ONLY_KNOWN },
  ]);
  const [top, checks, changes] = body.split(/^## .*/m);
  expect(top).toMatch(/1 of 2 changes verified.*Unproved.*aaaaaaa.*Side effects.*bbbbbbb/s);
  expect(checks).toMatch(/`pytest` \*\*fails.*`ruff` \*\*fails/s);
  expect(changes).toContain('**Unproved:** No test tells.\n\n- Task: Tidy `#` up');
  expect(changes).toContain('`fee(0)` was `2`, and is now `<b>0</b>`');
  expect(changes).toContain('`test_9`, and 3 more');
});
