// Makes failing tests expect what the old code gives, as read from the runner's output.
import { basename } from 'node:path';
import type { Files } from './trees.ts';

/** How runners print the two sides of a failed comparison. Which side was expected depends on the test. */
const COMPARISONS = [
  /^E\s+(?:AssertionError: )?assert (.+) == (.+)$/gm,
  /AssertionError: (.+) != (.+)$/gm,
  /Expected: (.+)\nReceived: (.+)/g,
  /AssertionError: expected ('.*') to (?:\w+ )?(?:be|equal) ('.*')/g,
  /^- +(?:"\w+": )?(.+?),?\n\+ +(?:"\w+": )?(.+?),?$/gm,
  /actual: (.+),\n\s*expected: (.+),/g,
  /left: (.+)\n\s*right: (.+)/g,
  /(?:expected|want(?:ed)?|got):? (".*"|\S+?),? (?:but )?(?:got|want(?:ed)?|expected):? (".*"|\S+)$/gim,
];

const unquoted = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/, '$2');
const wordsOf = (text: string): string[] => text.match(/[\w./\\:-]+/g) ?? [];

/** The line with its last `wanted` replaced, where that is a whole string or a whole value. */
function withValue(line: string, wanted: string, got: string): string {
  const value = RegExp.escape(unquoted(wanted));
  const place = unquoted(wanted) === wanted ? `^(.*[ ([{])${value}(?=[,;)\\]}]| ==|$)` : `^(.*(["'\`]))${value}(?=\\2)`;
  return line.replace(new RegExp(place), (_, lead) => lead + unquoted(got));
}

/** Each failure changes one line that `before` lacks: the one that it names, or else the one most like its words. */
export function withOldValues(files: Files, before: Files, output: string): Files {
  const failures = COMPARISONS.map((shape) => [...output.matchAll(shape)]).find((found) => found.length > 0) ?? [];
  const lines = Object.entries(files).flatMap(([path, whole]) =>
    whole.split('\n').map((text, at) => ({ path, number: at + 1, text, isOpen: !before[path]?.includes(`${text}\n`) })),
  );
  for (const { 1: one, 2: other, index } of failures) {
    const nearby = new Set(wordsOf(output.slice(Math.max(0, index - 300), index + 200)));
    const likeness = ({ path, number, text }: (typeof lines)[number]): number =>
      Number(output.includes(`${basename(path)}:${number}:`)) +
      wordsOf(text).filter((word) => nearby.has(word)).length / (wordsOf(text).length + 1);
    const [best] = lines
      .filter(({ isOpen }) => isOpen)
      .flatMap((line) =>
        [withValue(line.text, other, one), withValue(line.text, one, other)]
          .filter((text) => text !== line.text)
          .map((text) => ({ line, text })),
      )
      .sort((a, b) => likeness(b.line) - likeness(a.line));
    if (best) Object.assign(best.line, { text: best.text, isOpen: false });
  }
  const byFile = [...Map.groupBy(lines, ({ path }) => path)];
  return Object.fromEntries(byFile.map(([path, group]) => [path, group.map(({ text }) => text).join('\n')]));
}
