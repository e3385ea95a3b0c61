// Carries a model's indentation over to the file's, for an edit that matched apart from its whitespace.

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

/** Unlike `trim`, leaves alone the byte A0, which may be part of a UTF-8 character. */
export function bare(line: string): string {
  let end = line.length;
  while (line[end - 1] === ' ' || line[end - 1] === '\t') end--;
  return line.slice(Math.min(indentOf(line).length, end), end);
}

function smallestStep(indents: string[]): number {
  const widths = [...new Set(indents.map((indent) => indent.length))].sort((a, b) => a - b);
  return Math.min(...widths.slice(1).map((width, index) => width - (widths[index] ?? 0)));
}

/** The file's indentation for each of the model's. Null unless both nest the lines alike. */
function pairIndents(oldLines: string[], matched: string[]): Map<string, string> | null {
  const pairs = new Map<string, string>();
  for (const [index, line] of oldLines.entries()) {
    if (!bare(line)) continue;
    const actual = indentOf(matched[index] ?? '');
    if ((pairs.get(indentOf(line)) ?? actual) !== actual) return null;
    pairs.set(indentOf(line), actual);
  }
  const widths = [...pairs].sort(([a], [b]) => a.length - b.length).map(([, actual]) => actual.length);
  return widths.every((width, index) => width > (widths[index - 1] ?? -1)) ? pairs : null;
}

/** `newLines` as the file would indent them, or null where that would be a guess. */
export function reindent(oldLines: string[], newLines: string[], matched: string[], file: string[]): string[] | null {
  const pairs = pairIndents(oldLines, matched);
  const [first] = pairs ?? [];
  if (!pairs || !first) return null;
  const theirs = [...oldLines, ...newLines].filter(bare).map(indentOf);
  const ours = file.filter(bare).map(indentOf);
  const theirUnit = theirs.join('')[0];
  const unit = [...pairs.values()].join('')[0] ?? ours.join('')[0] ?? theirUnit ?? ' ';
  const second = [...pairs].find(([indent]) => indent.length !== first[0].length);
  let scale = 1;
  if (second) scale = (second[1].length - first[1].length) / (second[0].length - first[0].length);
  else if (theirUnit !== unit) scale = unit === '\t' ? 1 / smallestStep(theirs) : smallestStep(['', ...ours]);

  const result: string[] = [];
  for (const line of newLines) {
    const indent = indentOf(line);
    const known = bare(line) ? pairs.get(indent) : '';
    const width = first[1].length + (indent.length - first[0].length) * scale;
    if (known === undefined && !(Number.isInteger(width) && width >= 0)) return null;
    result.push((known ?? unit.repeat(width)) + line.slice(indent.length));
  }
  return result;
}
