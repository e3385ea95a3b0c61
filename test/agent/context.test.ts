import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { Source } from '../../main/agent/context/sources.ts';
import { linesIn } from '../../main/agent/excerpt.ts';
import { outlinerOf } from '../../main/syntax/outline.ts';
import { overlayOf, snapshotOf, type TestFiles } from '../support/repo.ts';
import { play } from './harness.ts';

/** The first message, and the files that were read to write it. */
async function open(files: TestFiles, rest: Omit<Parameters<typeof play>[0], 'files'>) {
  const snapshot = await snapshotOf(files);
  const reads: string[] = [];
  const read = (path: string) => {
    reads.push(path);
    return snapshot.read(path);
  };
  const { first, prompts } = await play({ files: { ...snapshot, read }, ...rest });
  return { first, reads, prompts };
}

const padding = (name: string, count: number) =>
  Array.from({ length: count }, (_, n) => `def ${name}_${n}(value):\n    return value * ${n}\n\n\n`).join('');

describe('the code that a failing test uses is shown, and no more is read', () => {
  const cases: [string, string, TestFiles][] = [
    [
      'Python: a src layout and a re-export',
      'tests/test_a.py:4: assert',
      {
        'tests/test_a.py': 'from shop import (\n  fee as charge, other)\ndef test_it():\n    assert charge(1)\n',
        'src/shop/__init__.py': 'from .unused import other\nfrom .rules import fee\n',
        'src/shop/rules.py': 'def fee(x):\n    return BUG\n',
        'src/shop/unused.py': 'def other(): pass\n',
      },
    ],
    [
      'Python: past a string that holds three quotes',
      'test_a.py:4: assert',
      {
        'test_a.py': `QUOTES = "'''"\nfrom rules import fee\ndef test_it():\n    assert fee(1)\n`,
        'rules.py': `QUOTES = "'''"\n${padding('other', 80)}def fee(x):\n    return BUG\n`,
        'unused.py': 'def fee(): pass\n',
      },
    ],
    [
      'TypeScript: past a string that looks like the start of a comment',
      'a.test.ts:4:3',
      {
        'a.test.ts': `const open = " /* ";\nimport { fee } from './rules';\nit('charges', () => {\n  fee(open);\n});\n`,
        'rules.ts': `const open = " /* ";\n${'other(open);\n'.repeat(300)}export function fee() {\n  return BUG;\n}\n`,
        'unused.ts': 'export function fee() {}\n',
      },
    ],
    [
      'Python: an inherited method, from a test named only by module',
      'FAIL: test_it (tests.test_a.T.test_it)',
      {
        'tests/test_a.py': 'import shop.cart\nclass T:\n    def test_it(self):\n        shop.cart.Cart().total()\n',
        'shop/cart.py': 'from . import base\nclass Cart(base.Base):\n    pass\n',
        'shop/base.py': 'class Base:\n    def total(self):\n        return BUG\n',
        'shop/unused.py': 'def total(): pass\n',
      },
    ],
    [
      'Python: a stack with absolute paths and spaces',
      'File "/work/my lib/deep.py", line 2, in f\nFile "/usr/lib/python3.11/unused.py", line 1',
      {
        'my lib/deep.py': 'def f():\n    return BUG\n',
        'unused.py': '',
      },
    ],
    [
      'TypeScript: an index of stars, and .js for .ts',
      '  at test/a.test.ts:3',
      {
        'test/a.test.ts': "import { parseDate } from '../src/index.js';\nit('works', () => {\n  parseDate();\n});\n",
        'src/index.ts': "export * from './unused.js';\nexport * from './date/index.js';\n",
        'src/date/index.ts': "export { default as parseDate } from './impl.js';\n",
        'src/date/impl.ts': 'export default function parse() {\n  return BUG;\n}\n',
        'src/unused.ts': 'export const a = 1;\n',
      },
    ],
    [
      'TypeScript: the source of a built workspace package',
      'FAIL apps/web/a.test.ts > adds up',
      {
        'apps/web/a.test.ts': "import * as money from '@shop/money';\nit('adds up', () => {\n  money.add();\n});\n",
        'packages/cash/package.json':
          '{"name":"@shop/money","exports":{".":{"types":"./dist/index.d.ts","import":"./dist/index.js"}}}',
        'packages/cash/dist/index.js': 'export const add = () => unused;\n',
        'packages/cash/src/index.ts': 'export const add = () => BUG;\n',
      },
    ],
    [
      'TypeScript: an alias',
      'test/a.test.ts:2',
      {
        'test/a.test.ts': "import { add } from '@/sums';\ndescribe('add', () => {\n  test('x', () => add());\n});\n",
        'src/sums.ts': 'export function add() {\n  return BUG;\n}\n',
      },
    ],
    [
      'JavaScript: require of the package itself',
      'test/a.test.js:3:1',
      {
        'package.json': '{"main":"main.js"}',
        'test/a.test.js': "const shop = require('..');\ntest('x', () => {\n  shop.fee();\n});\n",
        'main.js': "exports.fee = require('./lib/rule');\nexports.other = require('./lib/unused');\n",
        'lib/rule.js': 'module.exports = function () {\n  return BUG;\n};\n',
        'lib/unused.js': '',
      },
    ],
    [
      'Go: a sibling file, then another package',
      '--- FAIL: TestIt\n    a_test.go:3: no\nFAIL example.com/shop/cart',
      {
        'go.mod': 'module example.com/shop\n',
        'cart/a_test.go': 'package cart\nfunc TestIt(t *testing.T) {\n\tTotal()\n}\n',
        'cart/sum.go':
          'package cart\nimport (\n\t"example.com/shop/tax"\n)\nfunc Total() int {\n\treturn tax.Rate()\n}\n',
        'tax/rate.go': 'package tax\nfunc Rate() int {\n\treturn BUG\n}\n',
        'unused/a_test.go': 'package unused\n',
      },
    ],
    [
      'Rust: the crate by name, a re-export and super',
      "thread 'it' panicked at tests/a.rs:4:5:",
      {
        'Cargo.toml': '[package]\nname = "my-shop"\n',
        'tests/a.rs': 'use my_shop::{cart::{self}, Other};\n#[test]\nfn it() {\n    cart::total();\n}\n',
        'src/lib.rs': 'pub mod cart;\nmod unused;\npub use unused::Other;\n',
        'src/cart/mod.rs': 'mod sum;\nmod rule;\npub use self::sum::total;\n',
        'src/cart/sum.rs': 'use super::rule::*;\npub fn total() -> u8 {\n    fee()\n}\n',
        'src/cart/rule.rs': 'pub fn fee() -> u8 {\n    BUG\n}\n',
        'src/unused.rs': 'pub struct Other;\n',
      },
    ],
    [
      'Java: a class by its name',
      'at shop.A.it(ATest.java:3)',
      {
        'src/test/ATest.java': 'class ATest {\n  void it() {\n    new Cart().total();\n  }\n}\n',
        'src/main/Cart.java': 'class Cart {\n  int total() {\n    return BUG;\n  }\n}\n',
      },
    ],
  ];

  it.each(cases)('%s', async (_, report, files) => {
    const { first, reads } = await open({ ...files, 'aaa/unused.py': 'def total(): pass\n' }, { report });
    expect(first).toContain('BUG');
    expect(reads.join(' ')).not.toMatch(/unused|dist/);
  });
});

describe('with no failure to follow', () => {
  const files = {
    'shop/coupons.py': 'def redeem():\n    return "COUPON"\n',
    'shop/misc.py': `${padding('filler', 800)}def round_half(x):\n    return "ROUND"\n`,
    'tests/test_coupons.py': 'def test_redeem():\n    assert "EXAMPLE"\n',
    'settings.ini': 'mode = "SETTING"\n',
  };

  it.each([
    ['Let a coupon expire.', 'COUPON', 'ROUND'],
    ['Make round_half go to even.', 'ROUND', 'def filler_100'],
    ['Switch the mode in settings.ini.', 'SETTING', 'ROUND'],
  ])('the objective leads: %s', async (objective, shown, left) => {
    const { first } = await open(files, { kind: 'refactor', task: { objective } });
    expect(first).toContain(shown);
    expect(first).not.toContain(left);
  });

  it('a task that must add tests sees where they go', async () => {
    const { first } = await open(files, { kind: 'change', task: { objective: 'Let a coupon expire.' } });
    expect(first).toContain('EXAMPLE');
    expect(first).toMatch(/Not shown:\n.*shop\/misc\.py/s);
  });
});

describe('a large file', () => {
  const files = {
    'big.py': `import math\n\n\n${padding('a', 400)}def fee(x):\n    return helper(x)\n\n\n${padding('b', 400)}def helper(x):\n    return BUG\n`,
    'test_a.py': 'from big import fee\ndef test_fee():\n    assert fee(1)\n',
  };
  const report = 'test_a.py:3: assert';

  it.each([{}, { write: 'big.py' }])('is shown by range with %j', async (task) => {
    const { first } = await open(files, { report, task });
    for (const part of ['import math', ' of 3209\n```\n', 'def fee', 'BUG']) expect(first).toContain(part);
    expect(first.length).toBeLessThan(2000);
  });

  it('is shown whole when it is named as context', async () => {
    expect((await open(files, { report, task: { context: 'big.py' } })).first).toContain(files['big.py']);
  });
});

it('shows a function to its end, past an inner function and a string at the margin', async () => {
  const filler = '  total += 1234567890123456789012345;\n'.repeat(70);
  const files = {
    'fee.js': `export function fee() {\n  const inner = () => 1;\n${filler}  log(\`a\nb\`);\n  return BUG;\n}\nfunction other() {\n${filler}}\n`,
    'a.test.js': "import { fee } from './fee.js';\ntest('x', () => fee());\n",
  };
  const { first } = await open(files, { report: 'a.test.js:2', profile: { edit_form: 'functions' } });
  expect(first).toContain('fee.js:1-76 of 148');
});

it('shows the code whose message the failure quotes', async () => {
  const files = {
    'lib.py': `def run(name):\n    return globals()[name]()\n${padding('a', 200)}def far():\n    raise Stop(f"no such coupon {BUG}")\n`,
    'test_a.py': 'from lib import run\ndef test_run():\n    assert run("x")\n',
  };
  expect((await open(files, { report: 'test_a.py:3: got "no such coupon X"' })).first).toContain('BUG');
});

it('shows less in a small context, and keeps the likeliest code', async () => {
  const names = Array.from({ length: 12 }, (_, n) => `step${n}`);
  const body = '    value = value + 1 + 2 + 3 + 4 + 5\n'.repeat(15);
  const files = {
    'lib.py': `def run():\n    return BUG(${names.join(', ')})\n${names.map((name) => `def ${name}():\n${body}`).join('')}`,
    'test_a.py': 'from lib import run\ndef test_run():\n    assert run()\n',
  };
  const [roomy, tight] = await Promise.all(
    [32_768, 3072].map((context) => open(files, { report: 'test_a.py:3', profile: { context, max_output: 512 } })),
  );
  expect(roomy.first.length).toBeGreaterThan(5000);
  expect(JSON.stringify(tight.prompts[0]).length / 3).toBeLessThan(1536 * 0.7);
  expect(tight.first).toContain('BUG');
});

it('shows a file that the objective speaks of, though the test leads elsewhere', async () => {
  const files = {
    'tests/test_a.py': 'from sql.api import run\ndef test_it():\n    assert run("a; b")\n',
    'sql/api.py': 'def run(text):\n    return STEPS[0](text)\n',
    'sql/steps/statement_splitter.py': 'def process(text):\n    return BUG\n',
    'sql/steps/other.py': 'def process(text):\n    return UNRELATED\n',
    ...Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`sql/m${n}.py`, padding('f', 20)])),
  };
  const { first } = await open(files, {
    report: 'tests/test_a.py:3: assert',
    task: { objective: 'Scripts are split wrongly.' },
  });
  expect(first).toContain('BUG');
  expect(first).not.toContain('UNRELATED');
});

describe('among code that no name leads to', () => {
  const files = {
    'tests/test_a.py': 'from api import run\ndef test_it():\n    assert run("a")\n',
    'api.py': 'def run(text):\n    return STEPS[0](text)\n',
    'steps.py': `${padding('a', 400)}def late(text):\n    return BUG\n\n\n${padding('b', 400)}`,
  };
  const report = 'tests/test_a.py:3: assert';

  it('what the failing test executes is shown', async () => {
    expect((await open(files, { report })).first).not.toContain('BUG');
    const { first } = await open(files, { report, executed: async () => new Map([['steps.py', [1602]]]) });
    expect(first).toContain('BUG');
    expect(first).not.toContain('a_100');
  });

  it.each([
    ['the code that may change fits whole', { report, task: { write: 'api.py' } }],
    ['nothing fails', { kind: 'change' }],
  ] as const)('no test is run for that when %s', async (_, rest) => {
    const executed = vi.fn(async () => new Map());
    await open(files, { ...rest, executed });
    expect(executed).not.toHaveBeenCalled();
  });

  it('a rare word of the objective outweighs a common one', async () => {
    const steps = files['steps.py'].replace('BUG', 'BUG if text == "MATERIALIZED" else 0');
    const task = { objective: 'Give a value for MATERIALIZED.' };
    const { first } = await open({ ...files, 'steps.py': steps }, { kind: 'refactor', task, readingSpeed: 10 });
    expect(first).toContain('BUG');
  });
});

describe('the likeliest file', () => {
  const files = {
    'lib.py': `${padding('a', 200)}def fee(x):\n    return BUG\n\n\n${padding('b', 200)}`,
    'test_a.py': 'from lib import fee\ndef test_fee():\n    assert fee(1)\n',
  };
  const report = 'test_a.py:3: assert';

  it.each([undefined, 500])('is shown whole to a model that reads %s tokens a second', async (readingSpeed) => {
    expect((await open(files, { report, readingSpeed })).first).toContain(files['lib.py']);
  });

  it('is shown in part to a model that reads slowly', async () => {
    const { first } = await open(files, { report, readingSpeed: 30 });
    expect(first).toContain('BUG');
    expect(first.length).toBeLessThan(7000);
  });
});

describe('a new test is shown its place', () => {
  const change = { kind: 'change', task: { objective: 'Let a coupon expire.' } } as const;
  const cases = (name: string) => padding(`test_${name}`, 100);

  it('by the imports and the nearest cases of a long file, which need not be named after the code', async () => {
    const { first } = await open(
      {
        'shop.py': 'def redeem_coupon():\n    return 1\n',
        'tests/test_cart.py': cases('cart'),
        'tests/test_offers.py': `import IMPORTED\n\n\n${cases('a')}def test_coupon():\n    NEAR\n\n\n${cases('b')}`,
      },
      change,
    );
    for (const part of ['IMPORTED', 'NEAR']) expect(first).toContain(part);
    expect(first).not.toMatch(/test_a_50|test_cart_/);
  });

  it('by the tests that stand in a Rust file', async () => {
    const tests = Array.from({ length: 300 }, (_, n) => `    #[test]\n    fn case_${n}() {}\n`).join('\n');
    const { first } = await open(
      { 'src/lib.rs': `pub fn coupon() {}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n${tests}}\n` },
      change,
    );
    for (const part of ['pub fn coupon', 'use super::*', 'case_299']) expect(first).toContain(part);
    expect(first).not.toContain('case_100');
  });
});

describe("the repository's notes for agents", () => {
  const files = {
    'AGENTS.md': `# Shop\n\n${'We sell things.\n\n'.repeat(300)}## Code style\n\n- Use\n  tabs.\n\n\`\`\`sh\n# Rules\nmake RELEASE\n\`\`\`\n`,
    'shop/CLAUDE.md': 'Prices are cents.\n',
    'other/AGENTS.md': 'ELSEWHERE\n',
    'shop/deep/coupon.py': 'def redeem():\n    return 1\n',
  };
  const change = { kind: 'refactor', task: { objective: 'Tidy the coupon.' } } as const;

  it('are shown in brief, from the root and from nearest the code, with the rules of style first', async () => {
    const { first } = await open(files, change);
    expect(first).toMatch(/From AGENTS\.md.*\n- Use tabs\.\nWe sell/);
    expect(first).toContain('Prices are cents.');
    expect(first).not.toMatch(/ELSEWHERE|RELEASE/);
    expect(first.length).toBeLessThan(1500);
  });

  it('are not shown to a small model, nor when they are held out', async () => {
    expect((await open(files, { ...change, profile: { edit_form: 'functions' } })).first).not.toContain('tabs');
    const task = { ...change.task, held_out: { files: ['AGENTS.md'], checks: ['true'] } };
    expect((await open(files, { ...change, task })).first).not.toContain('tabs');
  });
});

it('does not say that a test fails once an earlier try has mended it', async () => {
  const head = { overlay: overlayOf({ 'a.py': 'x = 2\n' }), report: '' };
  expect((await open({ 'a.py': 'x = 1\n' }, { report: 'STALE', head })).first).not.toContain('STALE');
});

it('puts each line of a file in one piece', async () => {
  const outliner = await outlinerOf('a.py');
  const line = fc.constantFrom(
    '',
    '# note',
    'import a',
    'x = 1',
    'class A:',
    '@b',
    'def f():',
    '    def g():',
    '    y',
    ')',
  );
  const property = fc.property(fc.array(line, { maxLength: 200, size: 'max' }), (lines) => {
    const { pieces } = new Source('a.py', lines, outliner(lines), null);
    expect(pieces.flatMap((piece) => linesIn(lines, piece))).toEqual(lines);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
