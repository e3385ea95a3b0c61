// Anyone's text within a line of Markdown. It stays text, also where a forge looks for mentions, issues and links.
import { oneLine } from '../../shared/format.ts';

const MOST_CHARACTERS = 600;
const WORD = /`([^`]+)`(?=[.,;:]*(?: |$))|\S+?(?=[.,;:]*(?: |$))/g;
const ACTIVE = /[\\`*_~[\]<>&|$@#]|:\S|www\./i;

export function code(text: string): string {
  const line = oneLine(text, MOST_CHARACTERS) || ' ';
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length));
  const [fence, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${fence}${pad}${line}${pad}${fence}`;
}

/** Not for the start of a line. A backslash would not keep a forge from notifying `@someone`, and a code span does. */
export function prose(text: string): string {
  return oneLine(text, MOST_CHARACTERS).replace(WORD, (word, quoted?: string) =>
    ACTIVE.test(word) ? code(quoted ?? word) : word,
  );
}
