// What a reviewer has written or chosen and not yet sent. It outlives a look at another page.
import { create } from 'zustand';
import type { Part } from '../../shared/reviewing.ts';
import { type Comment, numberOf } from './comments.ts';
import type { Line } from './diff-lines.ts';

interface Draft {
  note: string;
  comments: Comment[];
  /** Each comment's, by its id. */
  words: Record<number, string | undefined>;
  /** What is to be left out of the candidate with this hash. */
  marked: { hash: string; parts: Part[] } | null;
  isProving: boolean;
}

const BLANK: Draft = { note: '', comments: [], words: {}, marked: null, isProving: false };
const NO_PARTS: Part[] = [];
const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));
let lastComment = 0;

export function useDraft<T>(job: string, pick: (draft: Draft) => T): T {
  return useDrafts((drafts) => pick(drafts[job] ?? BLANK));
}

export function changeDraft(job: string, change: (draft: Draft) => Partial<Draft>): void {
  useDrafts.setState(({ [job]: draft = BLANK }) => ({ [job]: { ...draft, ...change(draft) } }));
}

export function dropDraft(job: string): void {
  changeDraft(job, () => BLANK);
}

/** Any other comment that was left empty goes. */
export function addComment(job: string, path: string, line: Line): void {
  const comment = {
    id: ++lastComment,
    path,
    line: numberOf(line),
    isRemoved: line.kind === 'removed',
    code: line.text,
  };
  changeDraft(job, ({ comments, words }) => ({
    comments: [...comments.filter(({ id }) => words[id]?.trim()), comment],
  }));
}

export function removeComment(job: string, comment: Comment): void {
  changeDraft(job, ({ comments }) => ({ comments: comments.filter((other) => other !== comment) }));
}

export function useMarked(job: string, hash: string): Part[] {
  return useDraft(job, ({ marked }) => (marked?.hash === hash ? marked.parts : NO_PARTS));
}

/** Whether this part is to be left out, by itself or with its file. */
export function isMarked(parts: Part[], { path, hunk }: Part): boolean {
  return parts.some((part) => part.path === path && (part.hunk === undefined || part.hunk === hunk));
}

export function toggleMark(job: string, hash: string, part: Part): void {
  changeDraft(job, ({ marked }) => {
    const parts = marked?.hash === hash ? marked.parts : [];
    const others = parts.filter((other) => !isMarked([part], other));
    return { marked: { hash, parts: isMarked(parts, part) ? others : [...others, part] } };
  });
}
