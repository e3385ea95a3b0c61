// Fuzzes edit matching, reply parsing and the loop, then shows how parsing time grows with a degenerate reply.
// Usage: node bench/fuzz-agent.ts [SECONDS PER PROPERTY] [SEED]
import * as fc from 'fast-check';
import { parseReply } from '../main/agent/reply/parse.ts';
import { formatCount } from '../shared/format.ts';
import { properties } from '../test/agent/properties.ts';

const seconds = Number(process.argv[2] ?? 5);
const seed = Number(process.argv[3] ?? Date.now() % 1e9);
console.log(`Seed ${seed}`);

for (const [name, property] of Object.entries(properties)) {
  let cases = 0;
  for (const end = Date.now() + seconds * 1000; Date.now() < end; cases += 200) {
    await fc.assert(property, { seed: seed + cases, numRuns: 200 });
  }
  console.log(`${formatCount(cases).padStart(9)} cases  ${name}`);
}

function parseMs(unit: string, length: number): number {
  const text = `${unit.repeat(length / unit.length)}x\n<<<<<<< SEARCH\n`;
  const times = [1, 2, 3].map(() => {
    const start = performance.now();
    parseReply({ text, calls: [] }, () => false);
    return performance.now() - start;
  });
  return Math.min(...times);
}

console.log('\nTime to parse 256 KB of one repeated string, and its ratio to 64 KB (4 is linear)');
const UNITS = [
  ' ',
  '\n',
  '`',
  '{"name":',
  '<tool_call>',
  '<function=a><parameter=b>',
  '<<<<<<< SEARCH\n',
  '<think>',
  '</think>',
  'READ a\n',
  'READ a',
  'DELETE a\n',
  '```\n',
  '```diff\nx\n```\n',
  '--- a\n+++ b\n',
  '<|end|>',
];
for (const unit of UNITS) {
  const [small, large] = [parseMs(unit, 2 ** 16), parseMs(unit, 2 ** 18)];
  console.log(
    `${large.toFixed(1).padStart(9)} ms  ${(large / small).toFixed(1).padStart(5)}×  ${JSON.stringify(unit)}`,
  );
}
