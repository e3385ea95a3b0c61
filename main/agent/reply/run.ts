// A shell command in a reply's text: `RUN command`, `run(command)`, or a fence of shell.
import { isFields } from '../../platform/json.ts';
import { type Action, malformed } from '../action.ts';
import { keywords } from './arguments.ts';
import { editsIn } from './edit-text.ts';
import { type Form, findFrom, matchAt, type Parsed, type Spot, withoutMargin } from './form.ts';
import { lastLine } from './headings.ts';
import { endOfCommand } from './shell-text.ts';

export const DOCKERFILE = /\b(?:docker|container)file\b/i;
const INSTRUCTION = /^\s*(?:FROM|COPY|ADD|WORKDIR|ENV|ARG|CMD|ENTRYPOINT|EXPOSE|USER|LABEL) \S/;
const SENTENCE =
  /^(?:the|this|that|these|it|them|all|an?|your|is|was|and|or|lines?|steps?|commands?|instructions?)(?: |$)|^[\w ,'-]+ \w+[.!?:]$/i;
const APPLIES_PATCH = /^.*\b(?:apply_?patch|git apply|patch -p\d)\b/;
const FENCE = /(?:\s*\n)?( *)(`{3,}|~{3,})[\w-]*[ \t]*\n/;
const FOR_THE_READER = /\b(?:you|your|example|e\.g|usage|output|I (?:ran|used))\b/i;

/** A command that only carries a patch is that edit, which needs no such program and forgives more. */
export function actionsOfCommand(command: string): Action[] {
  const edits = APPLIES_PATCH.test(command.trimStart()) ? editsIn(command, null) : [];
  if (edits.length > 0) return edits;
  return [command.trim() ? { name: 'run', command: command.trim() } : malformed('Give a command to run.')];
}

/** What a fence of shell asks for, should its reply hold no edit: nothing if it is a script, a transcript or advice. */
export function fencedCommand(lines: string[], lead: string): Action[] {
  const code = lines.filter((line) => line.trim());
  const prompted = code.filter((line) => line.startsWith('$ ')).length;
  const isTranscript = prompted > 0 && prompted < code.length;
  if (code.length === 0 || isTranscript || code[0]?.startsWith('#!') || FOR_THE_READER.test(lastLine(lead))) return [];
  return [{ name: 'run', command: (prompted > 0 ? code.map((line) => line.slice(2)) : lines).join('\n').trim() }];
}

function readFence(text: string, after: number): Parsed | null {
  const fence = matchAt(FENCE, text, after);
  if (!fence) return null;
  const [{ length }, margin = '', marks] = fence;
  const closing = findFrom(new RegExp(`^${margin}${marks}[ \\t]*$`, 'm'), text, after + length);
  const lines = text.slice(after + length, closing?.index).split('\n');
  return {
    actions: actionsOfCommand(lines.map((line) => withoutMargin(line, margin)).join('\n')),
    end: closing ? closing.index + closing[0].length : text.length,
  };
}

function isInDockerfile({ text, lead, after }: Spot): boolean {
  const [above, below] = [lastLine(lead), matchAt(/\s*.*/, text, after)?.[0] ?? ''];
  return INSTRUCTION.test(above) || INSTRUCTION.test(below) || (DOCKERFILE.test(above) && !/\w \w/.test(above));
}

function readLine(spot: Spot): Parsed | null {
  const { text, opening, after } = spot;
  const line = opening[0].trim().replace(/^(\*\*|`)(RUN:? .+)\1$/, '$2');
  const rest = /^(\*\*|`|)RUN:?\1:?(?: +|$)(.*)$/s.exec(line)?.[2];
  if (rest === undefined || /^`RUN` [^`]/.test(line) || SENTENCE.test(rest) || isInDockerfile(spot)) return null;
  if (rest.startsWith('shell command')) return { actions: [malformed('Do not repeat the instructions.')], end: after };
  const start = opening.index + opening[0].lastIndexOf(rest);
  if (/^(?:`{3,}\w*)?$/.test(rest)) return readFence(text, start);
  const inTicks = /^(`+)([^`]+)\1\.?$/.exec(rest)?.[2];
  if (inTicks || line !== opening[0].trim()) return { actions: actionsOfCommand(inTicks ?? rest), end: after };
  const end = endOfCommand(text, start);
  if (end === null) return { actions: [malformed('The here-document has no end.')], end: text.length };
  return { actions: actionsOfCommand(text.slice(start, end)), end };
}

/** `run("ls")`, `run(command="ls")` or `run(ls)`, alone on its lines. */
function readCall({ text, lead, after }: Spot): Parsed | null {
  // Below code that has no fence, it is more of that code.
  if (/^(?:def|function|import|from|const) |^[ \t]+\S.*[;)]$/m.test(lead)) return null;
  const named = matchAt(/\s*(?:command|cmd) *[=:]/, text, after)?.[0].length ?? 0;
  const opened = '(command=';
  const call = keywords(opened + text.slice(after + named), 0);
  const quoted = isFields(call?.value) ? call.value.command : null;
  const bare = matchAt(/([^()\n"'=][^()\n=]*)\)/, text, after);
  const [command, end] =
    call && typeof quoted === 'string'
      ? [quoted, after + named + call.end - opened.length]
      : [bare?.[1], after + (bare?.[0].length ?? 0)];
  const ending = matchAt(/`?[ \t]*$/m, text, end);
  return command && ending ? { actions: actionsOfCommand(command), end: end + ending[0].length } : null;
}

export const RUN: Form = {
  kind: 'command',
  opens: /^[ \t]*(?:\*\*|`)?RUN\b.*$|^(?<!^```tool_code\n)`?run\(/m,
  read: (spot) => (spot.opening[0].includes('RUN') ? readLine(spot) : readCall(spot)),
};
