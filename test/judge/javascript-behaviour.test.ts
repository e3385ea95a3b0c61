import { describe, expect, test } from 'vitest';
import { nodeModules } from './observing.ts';
import { judgeOf } from './support.ts';

const BEFORE = `export function label(name: string, marks: string[] | null) {
  const id = [Math.random(), Date.now(), crypto.randomUUID()];
  if (marks === null) return { id, text: name };
  return { id, text: name.trim() + marks.join('') };
}
`;
const RIGHT = BEFORE.replace('name.trim()', "(name.trim() || 'nobody')");
/** It no longer trims, no longer takes null, and has a line that no test reaches. */
const WRONG = RIGHT.replace('name.trim()', 'name').replace(
  /if \(marks === null\).*/,
  "if (marks.length > 9)\n  {\n    name = 'many';\n  }",
);
const TESTS = `
test('kept', () => { if (!label(' Ann', ['!']).text.includes('Ann')) throw new Error('lost'); });
test('fixed', () => { if (label('', []).text !== 'nobody') throw new Error('blank'); });
`;
const IMPORT = "import { label } from './label.ts';";
const asCommonJs = (source: string) =>
  source.replace(/: string(?:\[\] \| null)?/g, '').replace('export function label', 'exports.label = function ');

describe.each([
  ['node --test', 'label.ts', `import { test } from 'node:test';${IMPORT}`],
  ['node_modules/.bin/jest', 'label.js', "const { label } = require('./label.js');"],
  ['node_modules/.bin/vitest run --globals', 'label.ts', IMPORT],
])('under %s', (check, path, head) => {
  test('a fix that alters other calls is flagged, and the right one is not', async () => {
    const code = (source: string) => ({ [path]: path === 'label.js' ? asCommonJs(source) : source });
    const files = { 'package.json': '{}', ...code(BEFORE), 'label.test.js': head + TESTS };
    const bench = await judgeOf(files, check, {}, { nodeModules });

    const wrong = await bench.verify(code(WRONG));
    expect(wrong.verification).toBe('passed');
    expect(wrong.evidence.behaviour).toMatchObject({
      side_effects: [
        {
          call: "label(' Ann', [ '!' ])",
          before: expect.stringMatching(/text: 'Ann!' }$/),
          after: expect.stringMatching(/text: ' Ann!' }$/),
          test: 'label.test.js > kept',
        },
        { call: expect.stringMatching(/, null\)$/), after: expect.stringMatching(/^raises TypeError/), test: null },
      ],
      unexecuted: [{ path, from: 5, to: 5 }],
      gaps: [],
    });

    const right = await bench.verify(code(RIGHT));
    expect(right.evidence.flags).toEqual([]);
    expect(right.evidence.behaviour).toMatchObject({ meant: [{ call: "label('', [])" }], unexecuted: [], gaps: [] });
  });
});
