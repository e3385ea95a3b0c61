// What an edit changes, once comments and layout are set aside.
import { type Definition, definesName, definitionsOf } from '../../syntax/definitions.ts';
import { type Parsed, parse } from '../../syntax/parse.ts';
import { fingerprint, tokensIn, tokensOf } from '../../syntax/tokens.ts';
import type { Versions } from './edits.ts';

/** A file that does not exist is parsed as an empty one. Null where the edit's syntax cannot be had. */
export async function parseBoth(edit: Versions): Promise<({ old: Parsed; now: Parsed } & Disposable) | null> {
  if (edit.isTooLarge) return null;
  const [old, now] = [await parse(edit.path, edit.before ?? ''), await parse(edit.path, edit.after ?? '')];
  const free = (): void => {
    for (const file of [old, now]) file?.[Symbol.dispose]();
  };
  if (old && now) return { old, now, [Symbol.dispose]: free };
  free();
  return null;
}

/** False only when it is certain that nothing but comments, docstrings or layout differs. */
export async function changesBehaviour(edit: Versions): Promise<boolean> {
  // With equal texts, it was the mode that changed, or bytes that are not UTF-8.
  if (edit.before === null || edit.after === null || edit.before === edit.after) return true;
  using both = await parseBoth(edit);
  return !both || fingerprint(tokensOf(both.old)) !== fingerprint(tokensOf(both.now));
}

/** Namesakes, such as a getter and its setter, count as one. */
function printsOf(file: Parsed): Map<string, { definitions: Definition[]; print: string }> {
  const tokens = tokensOf(file);
  const groups = Map.groupBy(definitionsOf(file).filter(definesName), ({ key }) => key);
  return new Map(
    Array.from(groups, ([key, definitions]) => {
      const print = definitions.map((definition) => fingerprint(tokensIn(tokens, definition))).join('\n');
      return [key, { definitions, print }];
    }),
  );
}

/** A class changes with any of its members. `changed` is of the new file, and holds those that were added. */
export function compareDefinitions(old: Parsed, now: Parsed): { changed: Definition[]; removed: Definition[] } {
  const [before, after] = [printsOf(old), printsOf(now)];
  return {
    changed: [...after]
      .flatMap(([key, { definitions, print }]) => (before.get(key)?.print === print ? [] : definitions))
      .sort((a, b) => a.start - b.start),
    removed: [...before].flatMap(([key, { definitions }]) => (after.has(key) ? [] : definitions)),
  };
}

/** The functions and tests of a file, each with its name, or a test's title, and its text. */
export async function functionsIn(path: string, text: string): Promise<{ name: string; text: string }[]> {
  using file = await parse(path, text);
  return (file ? definitionsOf(file) : [])
    .filter(({ kind }) => kind === 'function' || kind === 'test')
    .map(({ name, start, end }) => ({ name, text: text.slice(start, end) }));
}

const namesOf = (definitions: Definition[]): string[] => [...new Set(definitions.map(({ name }) => name))];

/** The functions, methods, classes, types, fields and constants that the edit adds. */
export async function addedNames(edit: Versions): Promise<string[]> {
  using both = await parseBoth(edit);
  if (!both) return [];
  const known = new Set(definitionsOf(both.old).map(({ key }) => key));
  return namesOf(definitionsOf(both.now).filter((definition) => definesName(definition) && !known.has(definition.key)));
}

/** Whether a definition that was there is changed or gone. A class that only gains members is not. */
export async function altersDefinitions(edit: Versions): Promise<boolean> {
  using both = await parseBoth(edit);
  if (!both) return true;
  const { changed, removed } = compareDefinitions(both.old, both.now);
  const [known, groups] = [new Set(definitionsOf(both.old).map(({ key }) => key)), changed.map(({ parent }) => parent)];
  return (
    removed.length > 0 ||
    changed.some((one) => known.has(one.key) && (one.kind === 'function' || !groups.includes(one)))
  );
}

/** Those that it adds, changes or removes. */
export async function changedNames(edit: Versions): Promise<string[]> {
  using both = await parseBoth(edit);
  if (!both) return [];
  const { changed, removed } = compareDefinitions(both.old, both.now);
  return namesOf([...changed, ...removed]);
}
