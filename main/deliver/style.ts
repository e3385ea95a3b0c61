// How a repository words its commits, learned from its log.
import type { Git } from './git.ts';

/** Each conventional type, with its usual emoji and then the other labels that projects have for it. */
export const TYPES = {
  fix: ['🐛', ':bug:', 'bug', 'bugfix'],
  feat: ['✨', ':sparkles:', 'feature', 'enh'],
  docs: ['📝', ':memo:', 'doc'],
  test: ['✅', ':white_check_mark:', 'tests', 'tst'],
  refactor: ['♻️', ':recycle:', 'ref'],
  chore: ['🔧', ':wrench:', 'maint', 'mnt'],
};
const OTHER_TYPES = ['build', 'ci', 'perf', 'style', 'revert', 'deps', 'release'];
const TYPE_LABELS = new Set([...Object.entries(TYPES).flat(2), ...OTHER_TYPES]);

export interface Subject {
  /** `fix(cli): text`, `[cli] text` or `🐛 text`. Null for plain text. */
  form: 'colon' | 'brackets' | 'emoji' | null;
  label: string;
  scope: string | null;
  text: string;
}

export interface Style {
  /** Those with the usual form of label, if most have one. */
  labelled: Subject[];
  /** Their labels say what sort of change it is, and not which part of the code it is in. */
  hasTypes: boolean;
  hasScopes: boolean;
  /** Null when the log does not tell. */
  firstLetter: 'upper' | 'lower' | null;
  hasFullStop: boolean;
  width: number;
}

export const USUAL_WIDTH = 72;
const [LEAST_WIDTH, MOST_WIDTH] = [50, 100];
const COMMITS_READ = 200;
/** So few subjects say little about letter case, and so few more about length. */
const [FEW, SOME] = [3, 20];

const LABEL =
  /^(?:(?<colon>[\w./-]+)(?:\((?<scope>[^()]+)\))?!?:|\[(?<brackets>[^\]]+)\]|(?<emoji>\p{Extended_Pictographic}\S*|:\w+:)) +/u;

export function readSubject(line: string): Subject {
  const { 0: prefix = '', groups = {} } = LABEL.exec(line) ?? {};
  const form = (['colon', 'brackets', 'emoji'] as const).find((name) => groups[name]) ?? null;
  return { form, label: (form && groups[form]) ?? '', scope: groups.scope ?? null, text: line.slice(prefix.length) };
}

export function isType({ form, label }: Subject): boolean {
  return form === 'emoji' || TYPE_LABELS.has(label.toLowerCase());
}

export function commonest<T>(items: T[]): T | undefined {
  return [...Map.groupBy(items, (item) => item)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}

function most<T>(items: T[], test: (item: T) => unknown): boolean {
  return items.filter(test).length > items.length / 2;
}

export function styleOf(log: string[]): Style {
  // A forge adds the number of the pull request.
  const lines = log.map((line) => line.replace(/ \(#\d+\)$/, ''));
  const subjects = lines.map(readSubject);
  const form = commonest(subjects.flatMap((subject) => subject.form ?? []));
  const alike = subjects.filter((subject) => subject.form === form);
  const labelled = alike.length >= subjects.length / 2 ? alike : [];
  const texts = (labelled.length > 0 ? labelled : subjects).map(({ text }) => text);
  const cased = texts.filter((text) => /^[\p{Lu}\p{Ll}]/u.test(text));
  const isTold = cased.length >= (labelled.length > 0 ? 1 : FEW);
  const long = lines.map(({ length }) => length).sort((a, b) => a - b)[Math.floor(lines.length * 0.95)] ?? 0;
  return {
    labelled,
    hasTypes: most(labelled, isType),
    hasScopes: most(labelled, ({ scope }) => scope),
    firstLetter: !isTold ? null : most(cased, (text) => /^\p{Ll}/u.test(text)) ? 'lower' : 'upper',
    hasFullStop: most(texts, (text) => text.endsWith('.')),
    width: lines.length < SOME ? USUAL_WIDTH : Math.min(Math.max(long, LEAST_WIDTH), MOST_WIDTH),
  };
}

/** From what people wrote, and not bots or git itself. */
export async function readStyle(git: Git, commit: string | null): Promise<Style> {
  const args = ['log', `-${COMMITS_READ}`, '--no-merges', '--no-show-signature', '--encoding=UTF-8'];
  const rows = commit ? (await git.line([...args, '--format=%an%x00%s', commit, '--'])).split('\n') : [];
  return styleOf(
    rows.flatMap((row) => {
      const [author = '', subject = ''] = row.split('\0');
      return /\[bot\]|-bot$/.test(author) || /^(Revert "|(fixup|squash|amend)! |$)/.test(subject) ? [] : subject;
    }),
  );
}
