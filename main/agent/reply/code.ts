// Code blocks: a whole file, or whole definitions, as models write them whatever they were taught.
import type { CodeBlock } from '../action.ts';
import { actionsOf } from './diffs.ts';
import { type Form, findFrom, linesFrom, type Parsed, type Spot, withoutMargin } from './form.ts';
import { type Heading, isSourceName, lastLine, readHeading } from './headings.ts';
import { DOCKERFILE, fencedCommand, RUN } from './run.ts';
import { scanner } from './scan.ts';
import { HERE_DOCUMENT } from './shell-text.ts';

const DEFINES = /^(?:def|class|function|export|func|fn|pub|import|from) /;
const SHELL = /^(?:(?:ba|z)?sh|shell|mswea_bash_command)$/;
const TERMINAL = new RegExp(`${SHELL.source}|^(?:console|cmd|powershell|output|log|traceback)$`);
const SCRIPT = /\.\w*sh$|\.ps1$|^[^.]*$/;
const PLAIN = /^(?:|text|txt|plain(?:text)?|json|xml|tool_\w+)$/;
/** These fences belong to other forms. */
const READ_ELSEWHERE = /^(?:diff|patch|tool_code)$/;
/** In a fence that is marked with one of these languages, a `-` line above a `+` line shows a diff all the same. */
const PROGRAM = /^(?:py(?:thon)?|[jt]sx?|(?:java|type)script|go|rust|java|c|cpp|ruby|json)$/;
const CHANGED_LINE = /^-.*\n\+/m;
const OFFERS =
  /^(?!\W*(?:create|add|save)\b).*\b(?:for (?:example|instance)|example usage|usage example|e\.g|(?:c|w)ould look|optionally)\b/i;
/** `# <-- the bug is here` speaks to the reader of the reply, and not to that of the file. */
const POINTER = /(?<=\S) +(?:#|\/\/) *(?:<-+|←) [^'"`]*$/;
const PATH_COMMENT = /^\s*(?:#|\/\/|--|\/\*|<!--) *(.+?) *(?:\*\/|-->)?$/;

/** Whether a bare fence in Markdown, which ends at `end`, opens a block of the text's own. */
function opensInner(text: string, end: number, above: string, marks: string): boolean {
  const fence = new RegExp(`^ *${marks}(.*)$`, 'm');
  const next = findFrom(fence, text, end);
  const past = next ? next.index + next[0].length : text.length;
  if (next?.[1]?.trim() || !findFrom(fence, text, past) || !/^\n.*\S/.test(text.slice(end))) return false;
  const introducesNext = isSourceName(lastLine(text.slice(end, next?.index)));
  return (/^$|^#|:$/.test(above) && !introducesNext) || /^\n(?:\n|```)/.test(text.slice(past, past + 4));
}

/** Fences inside one nest, as in a README. The last may be unclosed, as in a reply that was stopped there. */
function readFence({ text, opening, after }: Spot, isMarkdown: boolean): { lines: string[]; end: number } {
  const [, margin = '', marks = ''] = opening;
  const lines: string[] = [];
  let [isNested, inDocstring] = [false, false];
  for (const { line: whole, end } of linesFrom(text, after + 1)) {
    const line = withoutMargin(whole, margin);
    if (!isMarkdown && line.split('"""').length % 2 === 0) inDocstring = !inDocstring && text.includes('"""', end);
    if (line.startsWith(marks) && !inDocstring) {
      const isBare = /^[`~]+\s*$/.test(line);
      if (isBare && !isNested && !(isMarkdown && opensInner(text, end, lines.at(-1) ?? '-', marks))) {
        return { lines, end };
      }
      isNested = !(isBare && isNested);
    } else if (line.endsWith(marks) && !text.includes(marks, end) && !lines.some((one) => one.includes(marks))) {
      // The reply's last fence closes the block even where it is indented, or follows code on its line.
      return { lines: [...lines, line.slice(0, -marks.length)], end };
    }
    lines.push(line);
  }
  return { lines, end: text.length };
}

/** `Cart.total` above `def total(` names a method. */
function namesFile({ path }: Heading, code: string[], isFile: Spot['isFile']): boolean {
  if (isFile(path) || isSourceName(path) || path.endsWith('file')) return true;
  const ending = /\.(\w+)$/.exec(path)?.[1];
  return ending !== undefined && (path.includes('/') || !new RegExp(`\\b${ending}\\(`).test(code.join('\n')));
}

/** The path may also be in the fence's own line, or in the code's first line, which is then no part of the code. */
function headingOf({ opening, lead, isFile }: Spot, code: string[]): { heading: Heading | null; code: string[] } {
  const first = code[0] ?? '';
  const inside = readHeading(PATH_COMMENT.exec(first)?.[1] ?? (isFile(first) ? first : ''), isFile);
  const above = readHeading(lastLine(lead + opening[0]), isFile);
  const isNamed = (heading: Heading | null): heading is Heading => heading !== null && namesFile(heading, code, isFile);
  if (isNamed(inside) && inside.isLabel && (!above?.isLabel || above.path === inside.path)) {
    return { heading: inside, code: code.slice(1) };
  }
  return { heading: isNamed(above) ? above : null, code };
}

/** A fence that begins with its path in a comment may go on with further files, each under such a comment. */
function filesIn(code: string[], heading: Heading): CodeBlock[] {
  const pathAt = (at: number): string => (code[at - 1] === '' && PATH_COMMENT.exec(code[at] ?? '')?.[1]) || '';
  const starts = [...code.keys()].filter((at) => isSourceName(pathAt(at)));
  return [
    blockOf(code.slice(0, starts[0]), heading),
    ...starts.map((at, index) => blockOf(code.slice(at + 1, starts[index + 1]), { path: pathAt(at), isLabel: true })),
  ];
}

/** A new file that the prose offers as an example has not been asked for by its label. */
function asOffered(block: CodeBlock, { lead, isFile }: Spot): CodeBlock {
  const isExample = block.path !== null && !isFile(block.path) && OFFERS.test(lastLine(lead).replace(block.path, ''));
  return isExample ? { ...block, isLabelled: false } : block;
}

function blockOf(code: string[], heading: Heading | null): CodeBlock {
  const ended = code.slice(0, code.findLastIndex((line) => line.trim()) + 1).map((line) => line.replace(POINTER, ''));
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
    const wraps = (form: Form): boolean => {
      const at = body.search(form.opens);
      if (at < 0) return false;
      if (form.kind === 'json' && heading && scanner([form])(body, spot.isFile).pieces.length === 0) return false;
      // A document may show an edit in a fence of its own.
      if (form.kind === 'edit') return !(isMarkdown && heading?.isLabel && /^```\w/m.test(body.slice(0, at)));
      if (SHELL.test(tag) && HERE_DOCUMENT.test(body.slice(0, at))) return false;
      // RUN also begins a Dockerfile's lines, and `run(` a program's.
      if (form === RUN) return !isContent && !body.slice(0, at).trim() && !DOCKERFILE.test(lastLine(spot.lead));
      return !isContent || (!heading?.isLabel && !body.slice(0, at).trim());
    };
    if (others.some(wraps)) return null;
    const isScript = heading !== null && SCRIPT.test(heading.path);
    if (TERMINAL.test(tag) && !(isScript && heading.isLabel)) {
      const isCommand = SHELL.test(tag) && !heading?.isLabel && (!isScript || body.includes(heading.path));
      return { actions: isCommand ? fencedCommand(lines, spot.lead) : [], end };
    }
    const path = heading?.path ?? null;
    if (PROGRAM.test(tag) && CHANGED_LINE.test(body) && (path === null || spot.isFile(path))) {
      return { actions: actionsOf({ from: path, to: path, body: code }), end };
    }
    const blocks = heading && code !== lines && !isMarkdown ? filesIn(code, heading) : [blockOf(code, heading)];
    return { actions: blocks.map((block) => asOffered(block, spot)), end };
  }
  return { kind: 'code', opens: /^( *)(`{3,}|~{3,})([^`\n]*)$/m, read };
}

/** A reply of nothing but code, with no fence around it. */
export function bareCode(text: string): CodeBlock[] {
  return DEFINES.test(text) ? [blockOf(text.split('\n'), null)] : [];
}
