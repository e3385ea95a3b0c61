// Where to start looking: the failure's stack, the failing tests, the files that the task names, and its words.
import type { FrozenTask } from '../../../shared/task.ts';
import { matcher } from '../../platform/globs.ts';
import { linesIn } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';
import type { Definition } from './definitions.ts';
import { languageOf } from './languages/index.ts';
import { type Mention, mentionsIn } from './mentions.ts';
import { type Lead, Ranking } from './ranking.ts';
import type { Source, Sources } from './sources.ts';
import { overlap, subjectOf, wordsOf } from './words.ts';

export interface Clues {
  task: FrozenTask;
  /** What fails. */
  report: string;
  /** Files that an earlier try changed. */
  changed: string[];
  isTest(path: string): boolean;
  /** The model is to write tests, so it should see one. */
  wantsTests: boolean;
}

const MAX_FAILING_TESTS = 3;
const MAX_NAMED_FILES = 12;
/** Below this, nothing found so far is likely to be the code to change. */
const CONVINCING = 0.3;

export function filesMatching(workspace: Workspace, globs: string[], limit = Infinity): string[] {
  return [...new Set(globs.flatMap((glob) => (workspace.has(glob) ? glob : workspace.find(matcher([glob]), limit))))];
}

function around(source: Source, line: number): Definition {
  const inside = source.definitions.findLast(({ from, to }) => from <= line && line <= to);
  return (
    inside ?? {
      name: '',
      from: Math.max(1, line - 10),
      to: Math.min(source.lines.length, line + 5),
      parent: null,
      members: [],
    }
  );
}

class Search {
  readonly ranking: Ranking;
  readonly #sources: Sources;
  readonly #clues: Clues;
  readonly #words: Set<string>;
  readonly #identifiers: Set<string>;

  constructor(sources: Sources, clues: Clues, subjects: Set<string>) {
    this.#sources = sources;
    this.#clues = clues;
    const failingTests =
      clues.report
        .match(/\b[Tt]est\w+/g)
        ?.slice(0, 6)
        .join(' ') ?? '';
    this.#words = wordsOf(`${clues.task.objective} ${failingTests}`);
    this.#identifiers = new Set(clues.task.objective.match(/[\w$]{3,}/g));
    this.ranking = new Ranking(sources, this.#words, subjects);
  }

  get convinced(): boolean {
    return this.ranking.leads.some(({ source, score }) => score >= CONVINCING && !this.#clues.isTest(source.path));
  }

  async addStack(mentions: Mention[]): Promise<void> {
    const tests = new Set<Definition>();
    for (const { path, line } of mentions) {
      const source = await this.#sources.open(path, this.#sources.loaded.size < MAX_NAMED_FILES);
      if (!source || line === null || line > source.lines.length) continue;
      const definition = around(source, line);
      const isTest = this.#clues.isTest(path);
      if (isTest) tests.add(definition);
      const score = !isTest ? 1 : tests.size <= MAX_FAILING_TESTS ? 1.01 - 0.05 * (tests.size - 1) : 0.3;
      this.ranking.add({ source, definition }, score, line);
    }
  }

  /** Tests that the report names, for runners that print no line or only a helper's. */
  addFailingTests(source: Source): void {
    const { report, task } = this.#clues;
    const text = [report, ...task.targets].join('\n');
    const names = new Set(text.match(/\w+/g));
    const isNamed = ({ name, members }: Definition): boolean =>
      members.length === 0 && (/\W/.test(name) ? text.includes(name) : names.has(name));
    const tests = source.definitions.filter(isNamed).sort((a, b) => text.indexOf(a.name) - text.indexOf(b.name));
    const traced = this.ranking.leads.some((lead) => lead.source === source && lead.definition.name);
    for (const definition of tests.filter(({ name }) => /test/i.test(name) || !traced).slice(0, MAX_FAILING_TESTS)) {
      this.ranking.add({ source, definition }, 0.9);
    }
  }

  /** Scores a file's definitions by the task's words. The best gets at least `floor`. */
  async addByWords(path: string, floor: number, named = false): Promise<void> {
    const source = await this.#sources.open(path, named);
    if (!source) return;
    const parts = source.definitions.length > 0 ? source.definitions : windows(source);
    const scored = parts.map((definition) => ({ definition, score: this.#likeness(source, definition) }));
    const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
    const weight = this.#clues.isTest(path) ? 0.5 : 1;
    for (const [index, { definition, score }] of scored.entries()) {
      const share = best > 0 ? score / best : 1 / (1 + index / 4);
      if (share > 0.3) this.ranking.add({ source, definition }, Math.max(score * weight, floor * share));
    }
  }

  /** Source files whose paths have the task's words, the likeliest first. */
  pathsByWords(): string[] {
    const paths = new Set(
      [...this.#words]
        .slice(0, 12)
        .flatMap((word) => [word, word.charAt(0).toUpperCase() + word.slice(1)])
        .flatMap((word) => this.#sources.paths.containing(word)),
    );
    return [...paths]
      .filter((path) => languageOf(path) && !this.#clues.isTest(path))
      .map((path) => ({ path, score: 2 * overlap(subjectOf(path), this.#words) + overlap(path, this.#words) }))
      .sort((a, b) => b.score - a.score)
      .map(({ path }) => path);
  }

  #likeness(source: Source, definition: Definition): number {
    if (this.#identifiers.has(definition.name) && /[_A-Z]/.test(definition.name.slice(1))) return 0.95;
    const inBody = wordsOf(linesIn(source.lines, definition).slice(0, 60).join(' '));
    const covered = [...this.#words].filter((word) => inBody.has(word)).length / (this.#words.size + 1);
    const exact = this.#identifiers.has(definition.name) ? 0.15 : 0;
    return (
      exact +
      0.3 * overlap(definition.name, this.#words) +
      0.3 * covered +
      0.1 * overlap(subjectOf(source.path), this.#words)
    );
  }
}

/** Stretches of a file that has no definitions. */
function windows({ lines }: Source): Definition[] {
  const size = 30;
  return Array.from({ length: Math.max(1, Math.ceil(lines.length / size)) }, (_, index) => ({
    name: '',
    from: index * size + 1,
    to: Math.min(lines.length, (index + 1) * size),
    parent: null,
    members: [],
  }));
}

/** The pieces of code most likely to matter, best first. */
export async function findLeads(workspace: Workspace, sources: Sources, clues: Clues): Promise<Lead[]> {
  const { task, report, changed, isTest } = clues;
  const pathsIn = (text: string): string[] => mentionsIn(text, sources).map(({ path }) => path);
  const mentions = mentionsIn(report, sources);
  const reported = [
    ...new Set([
      ...mentions.map(({ path }) => path),
      ...Object.keys(task.files),
      ...pathsIn(task.checks.flat().join(' ')),
    ]),
  ].slice(0, MAX_NAMED_FILES);
  const subjects = new Set(reported.filter(isTest).map(subjectOf));
  const search = new Search(sources, clues, subjects);
  const { ranking } = search;

  await search.addStack(mentions);
  const writable = filesMatching(workspace, task.write, MAX_NAMED_FILES + 1);
  const named = [...changed, ...pathsIn(task.objective), ...(writable.length > MAX_NAMED_FILES ? [] : writable)];
  for (const path of new Set(named.slice(0, 2 * MAX_NAMED_FILES)))
    await search.addByWords(path, named.length > 3 ? 0.5 : 0.9, true);
  for (const path of reported) {
    const source = await sources.open(path);
    if (source && report) search.addFailingTests(source);
    if (!ranking.leads.some((lead) => lead.source === source))
      await search.addByWords(path, ranking.leads.length > 0 ? 0.3 : 0.8);
  }
  const isCode = (path: string): boolean => languageOf(path) !== null && !isTest(path);
  const twins = [...subjects].flatMap((subject) =>
    [subject, `_${subject}`].flatMap((stem) => sources.paths.named(stem).filter(isCode).slice(0, 3)),
  );
  for (const path of twins) await search.addByWords(path, 0.2);
  await ranking.spread();

  // Each wider look is taken only while nothing convincing has turned up.
  const widenings = [
    async () =>
      (
        await Promise.all(
          reported.flatMap((path) => sources.loaded.get(path) ?? []).map((source) => ranking.importsOf(source)),
        )
      )
        .flat()
        .slice(0, 20),
    async () => search.pathsByWords().slice(0, 8),
    async () => (writable.length > 0 ? filesMatching(workspace, task.write, 150) : workspace.find(isCode, 150)),
  ];
  for (const path of [...sources.loaded.keys()].filter(isCode)) await search.addByWords(path, 0);
  for (const widen of widenings) {
    if (search.convinced) break;
    for (const path of await widen()) await search.addByWords(path, 0.15);
  }
  await ranking.spread();
  if (clues.wantsTests) await addExampleTest(workspace, sources, search, isTest);
  return ranking.leads;
}

/** The test file of the likeliest code, or failing that any, to show where tests go and how they are written. */
async function addExampleTest(
  workspace: Workspace,
  sources: Sources,
  search: Search,
  isTest: Clues['isTest'],
): Promise<void> {
  const isTestCode = (path: string): boolean =>
    languageOf(path) !== null && isTest(path) && !/(^|\/)(__init__|conftest)\.py$/.test(path);
  const top = search.ranking.leads.find(({ source }) => !isTest(source.path));
  const subject = top ? subjectOf(top.source.path).replace(/^_/, '') : '';
  const twin = subject
    ? sources.paths.containing(subject).find((path) => isTestCode(path) && subjectOf(path) === subject)
    : undefined;
  const path = twin ?? workspace.find((other) => /test|spec/i.test(other) && isTestCode(other), 1)[0];
  if (path) await search.addByWords(path, 0.9, true);
}
