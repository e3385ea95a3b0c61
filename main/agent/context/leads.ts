// Where to start looking: the failure's stack, the failing tests, the files that the task names, and its words.
import type { FrozenTask } from '../../../shared/task.ts';
import { overlap, subjectOf } from '../../platform/words.ts';
import { isSource } from '../../syntax/outline.ts';
import type { Workspace } from '../workspace.ts';
import type { Definition } from './definitions.ts';
import { Likeness, linesSaying } from './likeness.ts';
import { type Mention, mentionsIn } from './mentions.ts';
import { type Lead, Ranking } from './ranking.ts';
import { type Source, Sources } from './sources.ts';
import { Symbols } from './symbols.ts';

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

/** Code that is not the product's own, and is only shown when something leads to it. */
const ASIDE = /(^|\/)(_?examples?|docs?|bench(es|marks?)?|vendor|third_party|node_modules|dist)\//;
const MAX_FAILING_TESTS = 3;
const MAX_NAMED_FILES = 12;
const MAX_NAMESAKES = 2;
const MAX_SCANNED_FILES = 150;
/** Below this, nothing found so far is likely to be the code to change. */
const CONVINCING = 0.3;

class Search {
  readonly #workspace: Workspace;
  readonly #clues: Clues;
  readonly #sources: Sources;
  readonly #symbols: Symbols;
  readonly #likeness: Likeness;
  readonly #ranking: Ranking;
  /** What the failing tests' files are about. */
  readonly #subjects = new Set<string>();

  constructor(workspace: Workspace, clues: Clues) {
    this.#workspace = workspace;
    this.#clues = clues;
    this.#sources = new Sources(workspace);
    this.#symbols = new Symbols(this.#sources);
    this.#likeness = new Likeness(clues.task.objective, clues.report);
    this.#ranking = new Ranking(this.#symbols, this.#likeness.words, this.#subjects);
  }

  async run(): Promise<Lead[]> {
    const reported = await this.#startAtFailure();
    await this.#addNamedFiles();
    for (const subject of this.#subjects) {
      const twins = [subject, `_${subject}`].flatMap((stem) => this.#sources.paths.named(stem));
      for (const path of twins.filter(this.#isCode).slice(0, 3)) await this.#addByWords(path, 0.3);
    }
    await this.#addNamesakes();
    await this.#ranking.spread();
    for (const path of [...this.#sources.loaded.keys()].filter(this.#isCode)) await this.#addByWords(path, 0);
    this.#addSpeakers();
    await this.#widen(reported);
    await this.#ranking.spread();
    if (this.#clues.wantsTests) await this.#addExampleTest();
    return this.#ranking.leads;
  }

  readonly #isCode = (path: string): boolean => isSource(path) && !ASIDE.test(path) && !this.#clues.isTest(path);

  #bestCode(): Lead | undefined {
    return this.#ranking.leads.find(({ source }) => !this.#clues.isTest(source.path));
  }

  #pathsIn(text: string): string[] {
    return mentionsIn(text, this.#sources).map(({ path }) => path);
  }

  /** Returns the files that the report and the checks name. */
  async #startAtFailure(): Promise<Source[]> {
    const { task, report, isTest } = this.#clues;
    const mentions = mentionsIn(report, this.#sources);
    const paths = [
      ...mentions.map(({ path }) => path),
      ...Object.keys(task.files),
      ...this.#pathsIn(task.checks.flat().join(' ')),
    ];
    const opened = await Promise.all(
      [...new Set(paths)].slice(0, MAX_NAMED_FILES).map((path) => this.#sources.open(path, true)),
    );
    const reported = opened.filter((source) => source !== null);
    this.#addStack(mentions);
    for (const source of reported) {
      if (isTest(source.path)) this.#subjects.add(subjectOf(source.path));
      this.#addFailingTests(source);
      const { leads } = this.#ranking;
      if (!leads.some((lead) => lead.source === source))
        await this.#addByWords(source.path, leads.length > 0 ? 0.3 : 0.8);
    }
    return reported;
  }

  #addStack(mentions: Mention[]): void {
    const tests = new Set<Definition>();
    for (const { path, line } of mentions) {
      const source = this.#sources.loaded.get(path);
      if (!source || !line || line > source.lines.length) continue;
      const definition = source.around(line);
      const rank = this.#clues.isTest(path) ? tests.add(definition).size : 1;
      this.#ranking.add({ source, definition }, rank <= MAX_FAILING_TESTS ? 1.05 - 0.05 * rank : 0.3, line);
    }
  }

  /** Tests that the report names, for runners that print no line, or only a helper's. */
  #addFailingTests(source: Source): void {
    const text = [this.#clues.report, ...this.#clues.task.targets].join('\n');
    const names = new Set(text.match(/\w+/g));
    const traced = this.#ranking.leads.some((lead) => lead.source === source && lead.definition.name);
    const tests = source.definitions
      .filter(({ name, members }) => members.length === 0 && (/^test/i.test(name) || !traced))
      .filter(({ name }) => (/\W/.test(name) ? text.includes(name) : names.has(name)))
      .sort((a, b) => text.indexOf(a.name) - text.indexOf(b.name));
    for (const definition of tests.slice(0, MAX_FAILING_TESTS)) this.#ranking.add({ source, definition }, 0.9);
  }

  /** Code that holds a message which the failure shows. */
  #addSpeakers(): void {
    const sources = [...this.#sources.loaded.values()].filter(({ path }) => this.#isCode(path));
    const speakers = sources.flatMap((source) =>
      linesSaying(source, this.#clues.report).map((line) => ({ source, definition: source.around(line) })),
    );
    for (const place of speakers) this.#ranking.add(place, 0.9 / speakers.length ** 0.3);
  }

  async #addNamedFiles(): Promise<void> {
    const { task, changed } = this.#clues;
    const writable = this.#workspace.matching(task.write, MAX_NAMED_FILES + 1);
    const named = new Set([
      ...changed,
      ...this.#pathsIn(task.objective),
      ...(writable.length > MAX_NAMED_FILES ? [] : writable),
    ]);
    for (const path of [...named].slice(0, 2 * MAX_NAMED_FILES))
      await this.#addByWords(path, named.size > 3 ? 0.5 : 0.9, true);
  }

  /** Files called what the objective speaks of: a symptom of "reindent" is likely in reindent.py, however deep. */
  async #addNamesakes(): Promise<void> {
    const spoken = new Likeness(this.#clues.task.objective, '');
    const share = (path: string): number => overlap(subjectOf(path), spoken.words);
    const paths = spoken.paths(this.#sources.paths).filter((path) => share(path) >= 0.5 && this.#isCode(path));
    for (const path of paths.slice(0, MAX_NAMESAKES)) await this.#addByWords(path, 0.2 + 0.3 * share(path));
  }

  /** Each wider look is taken only while nothing convincing has turned up, or a name in the objective has not. */
  async #widen(reported: Source[]): Promise<void> {
    const { write } = this.#clues.task;
    const looks = [
      async () => (await Promise.all(reported.map((source) => this.#symbols.importedBy(source)))).flat().slice(0, 20),
      () => this.#likeness.paths(this.#sources.paths).filter(this.#isCode).slice(0, 8),
      () =>
        write.length > 0
          ? this.#workspace.matching(write, MAX_SCANNED_FILES)
          : this.#workspace.find(this.#isCode, MAX_SCANNED_FILES),
    ];
    for (const look of looks) {
      const allFound = this.#likeness.symbols.every((name) => this.#symbols.anywhere(name).length > 0);
      if (allFound && (this.#bestCode()?.score ?? 0) >= CONVINCING) return;
      for (const path of await look()) await this.#addByWords(path, 0.1 + 0.4 * this.#likeness.ofPath(path));
    }
  }

  /** The test file of the likeliest code, or failing that any, to show where tests go and how they are written. */
  async #addExampleTest(): Promise<void> {
    const isTestCode = (path: string): boolean =>
      isSource(path) && this.#clues.isTest(path) && !/(^|\/)(__init__|conftest)\.py$/.test(path);
    const subject = subjectOf(this.#bestCode()?.source.path ?? '').replace(/^_/, '');
    const twin =
      subject &&
      this.#sources.paths.containing(subject).find((path) => isTestCode(path) && subjectOf(path) === subject);
    const path = twin || this.#workspace.find((other) => /test|spec/i.test(other) && isTestCode(other), 1)[0];
    if (path) await this.#addByWords(path, 0.9, true);
  }

  /** Scores a file's definitions by the task's words. The best of them gets at least `floor`. */
  async #addByWords(path: string, floor: number, named = false): Promise<void> {
    const source = await this.#sources.open(path, named);
    if (!source) return;
    const scored = source.parts.map((definition) => ({
      definition,
      score: this.#likeness.ofDefinition(source, definition),
    }));
    const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
    const weight = this.#clues.isTest(path) ? 0.5 : 1;
    for (const [index, { definition, score }] of scored.entries()) {
      const share = best > 0 ? score / best : 1 / (1 + index / 4);
      if (share > 0.3) this.#ranking.add({ source, definition }, Math.max(score * weight, floor * share));
    }
  }
}

/** The pieces of code most likely to matter, best first. */
export function findLeads(workspace: Workspace, clues: Clues): Promise<Lead[]> {
  return new Search(workspace, clues).run();
}
