import type { Action } from '../action.ts';
import { pathInHeading } from './path-text.ts';

/** The last one may be unclosed, as a reply that was stopped at its closing fence is. */
const CODE_BLOCK = /^( *)(`{3,})[^`\n]*\n([\s\S]*?)(?:^\1\2 *$|(?![\s\S]))/gm;
const DEFINES = /^(?:def|class|function|export|func|fn|pub|import|from) /;

/** Each code block of a reply, with the file that the line above it names. A reply of nothing but code is one block. */
export function codeIn(text: string, isFile: (path: string) => boolean): Action[] {
  const blocks = [...text.matchAll(CODE_BLOCK)].map(({ index, 1: margin = '', 3: code = '' }): Action => {
    const heading =
      text
        .slice(Math.max(0, index - 1000), index)
        .trimEnd()
        .split('\n')
        .at(-1) ?? '';
    const path = pathInHeading(heading, isFile);
    return {
      name: 'write_code',
      path: path && (isFile(path) || /\w\.[a-z]+$/.test(path)) ? path : null,
      code: code
        .trimEnd()
        .split('\n')
        .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line)),
    };
  });
  return blocks.length === 0 && DEFINES.test(text)
    ? [{ name: 'write_code', path: null, code: text.split('\n') }]
    : blocks;
}
