// Unified diffs, and the patches of OpenAI's apply_patch. A model cannot count lines, so a hunk's text finds its place.
import { type Action, malformed, type Replacement } from '../action.ts';
import { asText, type Form, linesFrom, type Parsed, type Spot, withoutMargin } from './form.ts';
import { pathAbove } from './headings.ts';
import { cleanPath } from './path-text.ts';

const HUNK = /^@@(?: *-(\d+)(?:,(\d+))?.*|(?: .*)?@@.*|(.*))$/;
const PATCH_HEADER = /^\*{3} (Add|Update|Delete) File: (.+)/;
const GIT_FIELD =
  /^(?:index |(?:new|deleted) file mode |(?:old|new) mode |(?:dis)?similarity index |rename (?:from|to) )/;
const FENCE = /^`{3,}\s*$/;

/** One file's part of a diff. A null path is a file that does not exist on that side. */
interface FileDiff {
  from: string | null;
  to: string | null;
  body: string[];
}

/** A line with no sign is context whose leading space was lost. */
function side(lines: string[], other: '+' | '-'): string[] {
  return lines.filter((line) => line[0] !== other && line[0] !== '\\').map((line) => line.replace(/^[ +-]/, ''));
}

function hunksOf(body: string[]): Replacement[] {
  const hunks: { header: string; lines: string[] }[] = [{ header: '', lines: [] }];
  for (const line of body) {
    if (HUNK.test(line)) hunks.push({ header: line, lines: [] });
    else hunks.at(-1)?.lines.push(line);
  }
  let growth = 0;
  return hunks.flatMap(({ header, lines: given }): Replacement[] => {
    const lines = given.slice(0, given.findLastIndex(Boolean) + 1);
    if (!lines.some((line) => /^[+-]/.test(line))) return [];
    const [before, after] = [side(lines, '+'), side(lines, '-')];
    const [, start, count, anchor] = HUNK.exec(header) ?? [];
    // A hunk that removes nothing is numbered by the line above it.
    const line = start && Number(start) + Number(count === '0') + growth;
    growth += after.length - before.length;
    // With no old line to find, and a header that says there are some, its number is a guess.
    const place =
      line && (before.length > 0 || count === '0') ? { line } : anchor?.trim() ? { below: anchor.trim() } : {};
    const [wasUnended, isUnended] = ['+', '-'].map((other) =>
      lines.some((line, at) => line[0] === '\\' && lines[at - 1]?.[0] !== other),
    );
    const ending = wasUnended !== isUnended && { endsLastLine: wasUnended };
    return [{ oldText: asText(before), newText: asText(after), wholeLines: true, ...place, ...ending }];
  });
}

export function actionsOf({ from, to, body }: FileDiff): Action[] {
  if (from !== null && to === null) return [{ name: 'delete_file', path: from }];
  const edits = hunksOf(body);
  if (from === null && to !== null) {
    const newText = edits.map((edit) => edit.newText.slice(0, edit.endsLastLine === false ? -1 : undefined)).join('');
    return [{ name: 'edit_file', path: to, edits: [{ oldText: '', newText, wholeLines: true }] }];
  }
  const edited: Action[] = edits.length > 0 ? [{ name: 'edit_file', path: from, edits }] : [];
  if (from !== null && to !== null && from !== to) return [...edited, { name: 'move_file', path: from, to }];
  return edited.length > 0 ? edited : [malformed('The diff has no line that begins with + or -.')];
}

function readPatch({ text, opening, after }: Spot): Parsed {
  const files: FileDiff[] = [];
  for (const { line: whole, end } of linesFrom(text, after)) {
    const line = withoutMargin(whole, opening[1] ?? '');
    if (line.startsWith('*** End Patch')) return { actions: files.flatMap(actionsOf), end };
    const [, verb, name = ''] = PATCH_HEADER.exec(line) ?? [];
    const [path, file] = [cleanPath(name), files.at(-1)];
    if (verb) files.push({ from: verb === 'Add' ? null : path, to: verb === 'Delete' ? null : path, body: [] });
    else if (file && line.startsWith('*** Move to: ')) file.to = cleanPath(line.slice(line.indexOf(':') + 1));
    else if (line !== '*** End of File') file?.body.push(line);
  }
  return { actions: [malformed('A patch must end with *** End Patch.')], end: text.length };
}

function pathOf(field: string, isFile: Spot['isFile']): string | null {
  const path = cleanPath(field.replace(/\t.*| \(\w+\)$| +\d{4}-\d\d-\d\d .*/, ''));
  return path === '/dev/null' ? null : isFile(path) ? path : path.replace(/^[ab]\//, '');
}

/** One file's part. In a fence it goes on to the next part or the fence's end, and elsewhere while lines have signs. */
function readDiff({ text, opening, lead, inFence, isFile, lastPath }: Spot): Parsed | null {
  const margin = /^ */.exec(opening[0])?.[0] ?? '';
  const named = pathAbove(lead, isFile, lastPath);
  const file: FileDiff = { from: named, to: named, body: [] };
  let [stop, hasNames] = [opening.index, false];
  for (const { line: whole, end } of linesFrom(text, opening.index)) {
    const line = withoutMargin(whole, margin);
    const isOldName = line.startsWith('--- ') && text.startsWith(`${margin}+++ `, end + 1);
    const isHeader = file.body.length === 0;
    if (line.startsWith('diff --git ') ? stop > opening.index : isOldName && !isHeader) break;
    if (line.startsWith('diff --git ')) file.from = file.to = pathOf(line.slice(line.lastIndexOf(' ') + 1), isFile);
    else if (isOldName) [file.from, hasNames] = [pathOf(line.slice(4), isFile), true];
    else if (isHeader && line.startsWith('+++ ')) file.to = pathOf(line.slice(4), isFile);
    else if (isHeader && GIT_FIELD.test(line)) readField(file, line);
    else if (FENCE.test(line) || (!inFence && endsBareDiff(line, file.body, text.slice(end)))) break;
    else file.body.push(line);
    stop = end;
  }
  // `diff -u x.orig x` and `+++ x_fixed` name one file twice. Only git's own header moves a file.
  if (file.from && file.to && !/^ *rename to /m.test(text.slice(opening.index, stop))) {
    file.from = file.to = isFile(file.from) || !isFile(file.to) ? file.from : file.to;
  }
  if (file.to && !isFile(file.to) && file.body[0]?.startsWith('@@ -0,0 ')) file.from = null;
  if (file.from && file.to && file.from === file.to && !hasNames && !isFile(file.from)) file.from = file.to = null;
  return { actions: actionsOf(file), end: stop };
}

function readField(file: FileDiff, line: string): void {
  if (line.startsWith('new file')) file.from = null;
  if (line.startsWith('deleted file')) file.to = null;
  const [, which, path] = /^rename (from|to) (.+)/.exec(line) ?? [];
  if (path) file[which === 'from' ? 'from' : 'to'] = cleanPath(path);
}

/** After a blank line, "- Fixed the sum" begins a list. A line with no sign is context if the diff goes on below it. */
function endsBareDiff(line: string, body: string[], below: string): boolean {
  if (/^(?:[ +\\-]|@@|$)/.test(line)) return body.at(-1) === '' && /^- [^ ]/.test(line);
  const next = /^(?:[-+*`]|@@|<{4}).*/m.exec(below.slice(0, 2000))?.[0] ?? '';
  return !/^[-+](?![-+]| [^ ])/.test(next);
}

export const PATCH: Form = { kind: 'edit', opens: /^([ \t]*)\*{3} Begin Patch.*$/m, read: readPatch };

export const DIFF: Form = {
  kind: 'edit',
  opens: /^ *(?:diff --git .+|--- .+\n *\+{3} .+|@@ (?:-\d+|\.{3}).*@@.*)$/m,
  read: readDiff,
};

/** A fence that is marked as a diff needs no headers. */
export const FENCED_DIFF: Form = {
  kind: 'edit',
  opens: /^(?<=^ *`{3,}(?:diff|patch) *\n)(?! *(?:diff --git |--- |\*{3} Begin|@@ |<{4}|-{5})).+$/m,
  read(spot) {
    const parsed = readDiff(spot);
    // Some models mark the fence around a SEARCH/REPLACE block as a diff.
    const holdsBlock = / ?(?:SEARCH|ORIGINAL)$/m.test(spot.text.slice(spot.opening.index, parsed?.end));
    return holdsBlock || parsed?.actions[0]?.name === 'malformed' ? null : parsed;
  },
};
