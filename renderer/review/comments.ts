import { oneLine } from '../../shared/format.ts';
import type { Line } from './diff-lines.ts';

/** Where a comment stands. Its words are kept apart, so that typing them does not lay the diff out again. */
export interface Comment {
  id: number;
  path: string;
  /** In the older version for a line that is removed, and otherwise in the newer. */
  line: number;
  isRemoved: boolean;
  code: string;
}

export function numberOf({ oldNumber, newNumber }: Line): number {
  return newNumber ?? oldNumber ?? 0;
}

/** The note and the comments as one text for the model, which quotes each line. Empty comments are none. */
export function noteWith(note: string, comments: Comment[], words: Record<number, string | undefined>): string {
  const written = comments.flatMap(({ id, path, line, isRemoved, code }) => {
    const text = words[id]?.trim();
    const place = isRemoved ? `${path}, at a line that you removed` : `${path}:${line}`;
    return text ? `${place}\n> ${oneLine(code, 200)}\n${text}` : [];
  });
  return [note.trim(), ...written].filter(Boolean).join('\n\n');
}
