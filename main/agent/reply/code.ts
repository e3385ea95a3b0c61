// Code blocks: a whole file, or whole definitions, as models write them whatever they were taught.
import type { CodeBlock } from '../action.ts';
import { type Form, linesFrom, type Parsed, type Spot, withoutMargin } from './form.ts';
import { type Heading, lastLine, readHeading } from './headings.ts';

const DEFINES = /^(?:def|class|function|export|func|fn|pub|import|from) /;
const TERMINAL = /^(?:(?:ba|z)?sh|shell|console|cmd|powershell|output|log|traceback)$/;
const PLAIN = /^(?:|text|txt|plain(?:text)?|json|xml|tool_\w+)$/;
/** These fences belong to other forms. */
const READ_ELSEWHERE = /^(?:diff|patch|tool_code)$/;
const PATH_COMMENT = /^\s*(?:#|\/\/|--|\/\*|<!--) *(.+?) *(?:\*\/|-->)?$/;

/** Fences inside one nest, as in a README. The last may be unclosed, as in a reply that was stopped there. */
function readFence({ text, opening, after }: Spot, isMarkdown: boolean): { lines: string[]; end: number } {
  const [, margin = '', marks = ''] = opening;
  const lines: string[] = [];
  let isNested = false;
  for (const { line: whole, end } of linesFrom(text, after + 1)) {
    const line = withoutMargin(whole, margin);
    if (line.startsWith(marks)) {
      const isBare = /^[`~]+\s*$/.test(line);
      const introduces = isMarkdown && /^$|:$/.test(lines.at(-1) ?? '-') && /^\S/.test(text.slice(end + 1, end + 2));
      if (isBare && !isNested && !introduces) return { lines, end };
      isNested = !(isBare && isNested);
    }
    lines.push(line);
  }
  return { lines, end: text.length };
}

/** The path may also be in the fence's own line, or in the code's first line, which is then no part of the code. */
function headingOf({ opening, lead, isFile }: Spot, code: string[]): { heading: Heading | null; code: string[] } {
  const first = code[0] ?? '';
  const inside = readHeading(PATH_COMMENT.exec(first)?.[1] ?? (isFile(first) ? first : ''), isFile);
  const above = readHeading(lastLine(lead + opening[0]), isFile);
  const isNamed = (heading: Heading | null): heading is Heading =>
    heading !== null && (isFile(heading.path) || /\.\w+$|file$/.test(heading.path));
  if (isNamed(inside) && inside.isLabel && (!above?.isLabel || above.path === inside.path)) {
    return { heading: inside, code: code.slice(1) };
  }
  return { heading: isNamed(above) ? above : null, code };
}

function blockOf(code: string[], heading: Heading | null): CodeBlock {
  const ended = code.slice(0, code.findLastIndex((line) => line.trim()) + 1);
  return { name: 'write_code', path: heading?.path ?? null, code: ended, isLabelled: heading?.isLabel ?? false };
}

/** A fence is a code block unless it only wraps one of the `others`: then it is null, and its inside is read on. */
export function codeForm(others: Form[]): Form {
  function read(spot: Spot): Parsed | null {
    const tag = (/^\s*([\w+#-]*)(?![\w./])/.exec(spot.opening[3] ?? '')?.[1] ?? '').toLowerCase();
    if (spot.inFence || READ_ELSEWHERE.test(tag)) return null;
    const isMarkdown = /^(?:md|markdown)$/.test(tag) || /\.mdx?\W*$/.test(lastLine(spot.lead));
    const { lines, end } = readFence(spot, isMarkdown);
    const { heading, code } = headingOf(spot, lines);
    const isContent = heading?.isLabel || !(PLAIN.test(tag) || TERMINAL.test(tag));
    const body = lines.join('\n');
    const wraps = ({ kind, opens }: Form): boolean => {
      const at = body.search(opens);
      if (at < 0 || kind === 'edit' || !isContent) return at >= 0;
      return !heading?.isLabel && !body.slice(0, at).trim();
    };
    if (others.some(wraps)) return null;
    const isTranscript = TERMINAL.test(tag) && !(heading?.isLabel && /\.\w*sh$|\.ps1$|^[^.]*$/.test(heading.path));
    return { actions: isTranscript ? [] : [blockOf(code, heading)], end };
  }
  return { kind: 'code', opens: /^( *)(`{3,}|~{3,})([^`\n]*)$/m, read };
}

/** A reply of nothing but code, with no fence around it. */
export function bareCode(text: string): CodeBlock[] {
  return DEFINES.test(text) ? [blockOf(text.split('\n'), null)] : [];
}
