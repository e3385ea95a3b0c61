// The languages that have no grammar here, such as Java, C and Ruby, are read by patterns.
import type { Span } from './spans.ts';

/** Whichever begins first hides the others. */
const STRING_OR_COMMENT =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?<![\w*./])\/\*[\s\S]*?\*\/|(?:(?<![:\\])\/\/|(?<!\S)#(?![!]?\[|!|include|define|if|else|endif)).*/g;

export function guessComments(text: string): Span[] {
  return Array.from(text.matchAll(STRING_OR_COMMENT))
    .filter(([found]) => /^[#/]/.test(found))
    .map(({ 0: found, index }) => ({ start: index, end: index + found.length }));
}

/** Blanks out strings and comments, and keeps every other character where it is. */
export function guessCode(text: string): string {
  return text.replace(STRING_OR_COMMENT, (found) => found.replace(/[^\n]/g, '_'));
}
