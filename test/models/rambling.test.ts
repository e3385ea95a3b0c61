import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { ramblingDetector } from '../../main/models/rambling.ts';

const CODE = 'Here it is:\n```python\ndef f():\n    return 1\n```\n';
const TALK = 'However, that may not be right. Let me think about it again.\n'.repeat(40);
const BLOCK = 'a.py\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n';

/** What was heard when the reply was ended, or null if it was heard out. */
function heard(reply: string, charactersPerSecond: number, size = 4): string | null {
  let at = 0;
  const rambles = ramblingDetector('def g():\n    return 2\n', () => (at * 1000) / charactersPerSecond);
  while (at < reply.length) {
    at += size;
    if (rambles(reply.slice(at - size, at))) return reply.slice(0, at);
  }
  return null;
}

it('ends a slow reply that talks on after its code', () => {
  expect(heard(CODE + TALK, 40)?.length).toBeLessThan(700);
});

it.each([
  ['a quick one', CODE + TALK, 200],
  ['talk that leads up to the code', TALK + CODE, 40],
  ['the explanation of a quotation', `\`\`\`\n    return 2\n\`\`\`\n${TALK}`, 40],
  ['a long file', `${CODE}And:\n\`\`\`\n${TALK}\`\`\`\n`, 40],
  ['one that has written a block', BLOCK + CODE + TALK, 40],
  ['a thought', `<think>\n${CODE}${TALK}`, 40],
])('hears out %s', (_, reply, speed) => {
  expect(heard(reply, speed)).toBeNull();
});

it('never ends a reply inside a code block', () => {
  const replies = fc.array(fc.constantFrom(CODE, 'More talk, of some length, follows here.\n'), { minLength: 30 });
  return fc.assert(
    fc.property(replies, fc.integer({ min: 1, max: 9 }), (parts, size) => {
      const lines = heard(parts.join(''), 20, size)?.split('\n').slice(0, -1) ?? [];
      expect(lines.filter((line) => line.startsWith('```')).length % 2).toBe(0);
    }),
    { seed: 1 },
  );
});
