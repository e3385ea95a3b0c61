import { beforeAll, describe, expect, test } from 'vitest';
import { observed } from './observing.ts';
import { UNITTEST } from './support.ts';

const SECRET = ['ghp', 'R4nd0mT0kenV4lueF0rTest1ngPurp0sesXy'].join('_');
const LIBRARY = `import json, time
class Stubborn:
    def __init__(self):
        self.size = 1
    def __repr__(self):
        while True: pass
def load(text):
    try:
        return json.loads(text)
    except ValueError as error:
        raise RuntimeError("bad config") from error
def careless():
    try:
        {}["key"]
    except KeyError:
        raise OSError("later")
def quiet():
    try:
        {}["key"]
    except KeyError:
        raise OSError("alone") from None
def both():
    raise ExceptionGroup("both", [TypeError("one"), KeyError("two")])
def mean(rows):
    stubborn, began, thing = Stubborn(), time.time(), object()
    key = "ghp" + "_${SECRET.slice(4)}"
    count = len(rows) - 2
    return sum(rows) / count
def parse(number):
    raise ValueError("bad number %d" % number)
`;
const TESTS = `import lib, unittest
class T(unittest.TestCase):
    def test_cause(self): lib.load("{")
    def test_context(self): lib.careless()
    def test_quiet(self): lib.quiet()
    def test_group(self): lib.both()
    def test_values(self): lib.mean([1, 2])
    def test_loop(self):
        for word, wanted in [("a", [0] * 99), ("bb", [])]:
            got = [0] * len(word) * 99
            self.assertEqual(got, wanted)
for n in range(50):
    setattr(T, "test_a%02d" % n, lambda self, n=n: lib.parse(n))
    setattr(T, "test_b%02d" % n, lambda self, n=n: self.assertEqual(n, -1))
`;

describe.each([UNITTEST, 'python3 -m pytest -q'])('%s', (check) => {
  let told: (name: string) => string;
  beforeAll(async () => {
    ({ told } = await observed({ 'lib.py': LIBRARY, 'test_a.py': TESTS }, check));
  });

  test('tells the errors behind an error, unless the code has hidden them', () => {
    expect(told('cause')).toMatch(/bad config\nValues: text = '\{'\nCaused by:\nlib.py:9: .*\n\S+JSONDecodeError: .*$/);
    expect(told('context')).toMatch(/later\nWhile handling:\nlib.py:14: .*\nKeyError: 'key'$/);
    expect(told('quiet')).toMatch(/OSError: alone$/);
    expect(told('group')).toMatch(/\nlib.py:23: .*group:\nTypeError: one\nError 2 of the group:\nKeyError: 'two'$/s);
  });

  test('tells values with no repr, address, time or secret, and none that the assertion has told', () => {
    expect(told('values')).toMatch(
      /\nValues: rows = \[1, 2\]; count = 0; stubborn = Stubborn\(size=1\); key = '\[.+\]'$/,
    );
    expect(told('values')).not.toContain(SECRET.slice(4));
    expect(told('loop')).toMatch(/\nValues: word = 'bb'$/);
  });

  test('fifty tests that fail alike are one entry, and crowd out no other error', () => {
    const all = told('');
    expect(all.match(/^ValueError: bad number/gm)).toHaveLength(1);
    expect(all).toMatch(/^Also failing: in the same way, \S+a01, \S+a02, \S+a03 and 46 more$/m);
    for (const error of ['bad config', 'later', 'alone', 'both', 'by zero', 'Lists differ'])
      expect(all).toContain(error);
    expect(all.length).toBeLessThan(2500);
  });
});

test.each([
  ['node --test', "const { test } = require('node:test');"],
  ['node_modules/.bin/jest', ''],
  ['node_modules/.bin/vitest run --globals', ''],
])('%s tells a cause, and each error of a group, once', async (check, head) => {
  const library = `exports.load = () => {
  const cause = new SyntaxError('inner');
  throw new Error('outer', { cause });
};
exports.all = () => { throw new AggregateError([new TypeError('one'), new RangeError('two')], 'both'); };
`;
  const tests = `${head}const lib = require('./lib.js');\ntest('a', () => lib.load());\ntest('b', () => lib.all());\n`;
  const { told } = await observed({ 'package.json': '{}', 'lib.js': library, 'a.test.js': tests }, check);
  expect(told('> a')).toMatch(/Error: outer\n {2}at lib.js:3\n.*SyntaxError: inner\n {2}at lib.js:2/s);
  expect(told('').match(/cause|inner|TypeError: one|RangeError: two/gi)).toHaveLength(4);
});
