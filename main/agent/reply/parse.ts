// The reading of a reply: its structured calls, and every form that its text may take, become one list of actions.
import type { Reply, ToolCall } from '../../models/model.ts';
import { type Action, type CodeBlock, isLook, malformed, type Replacement } from '../action.ts';
import { decodeArguments, decodeCall, toolNamed } from './calls.ts';
import { bareCode, codeForm } from './code.ts';
import { COMMAND } from './commands.ts';
import { CALLS } from './dialects.ts';
import { FENCED_DIFF } from './diffs.ts';
import { EDITS } from './edit-text.ts';
import { isAlternative, isQuoted } from './quoted.ts';
import { RUN } from './run.ts';
import { type Piece, type Scanned, scanner } from './scan.ts';

/** One thing asked for. `call` is the index of the structured call that asked, if one did. */
export interface Step {
  action: Action;
  call: number | null;
}

/** A whole reply, understood. */
export interface Turn {
  /** What goes back in the history: no thoughts and no broken JSON. */
  text: string;
  calls: ToolCall[];
  /** Each thing asked for, once. */
  steps: Step[];
}

const FORMS = [...EDITS, COMMAND, RUN, ...CALLS];
const scan = scanner([...FORMS, FENCED_DIFF, codeForm(FORMS)]);
const QUOTED = malformed('A call quoted in prose is not run. To run it, send it alone.');

function joined({ pieces, rest }: Scanned, sourceOf: (piece: Piece) => string): string {
  return (pieces.map((piece) => piece.lead + sourceOf(piece)).join('') + rest)
    .replace(/^\s*\n|^ +(?=\w)/, '')
    .trimEnd();
}

export function withoutThoughts(text: string): string {
  return joined(
    scan(text.replaceAll('\r\n', '\n'), () => false),
    ({ source }) => source,
  );
}

function isBrokenCall({ kind, actions }: Piece): boolean {
  return (kind === 'call' || kind === 'json') && actions.some(({ name }) => name === 'malformed');
}

/** Equal for one action in two forms, which differ in how they end their last line. */
function identity(action: Action): string {
  if (action.name !== 'edit_file') return JSON.stringify(action);
  const edits = action.edits.map(({ oldText, newText, line, below }) => [
    oldText.trimEnd(),
    newText.trimEnd(),
    line,
    below,
  ]);
  return JSON.stringify([action.path, edits]);
}

/** Whether the block stands under its path, and shares no line with what the edits of that file take out or put in. */
function standsApart({ path, code, isLabelled }: CodeBlock, others: Action[]): boolean {
  const lines = new Set(code.map((line) => line.trim()).filter((line) => /\w/.test(line)));
  const isShown = ({ oldText, newText }: Replacement): boolean =>
    `${oldText}\n${newText}`.split('\n').some((line) => lines.has(line.trim()));
  const overlaps = (action: Action): boolean =>
    action.name === 'edit_file'
      ? (action.path ?? path) === path && action.edits.some((edit) => !edit.wholeLines || isShown(edit))
      : action.name === 'write_file' && action.path === path;
  return isLabelled && !others.some(overlaps);
}

/** Beside other steps, a code block illustrates them, unless it is for a file or a part that they leave alone. */
function withoutIllustrations(steps: Step[], isFile: (path: string) => boolean): Step[] {
  const others = steps.map(({ action }) => action).filter(({ name }) => !/^(write_code|finish|run)$/.test(name));
  const edited = new Set(
    others.flatMap((action) => (/^(edit|write)_file$/.test(action.name) && 'path' in action ? action.path : [])),
  );
  return steps.filter(({ action }) => {
    if (action.name !== 'write_code' || others.length === 0) return true;
    if (action.path === null) return false;
    return !(isFile(action.path) && (edited.has(action.path) || edited.has(null))) || standsApart(action, others);
  });
}

/** A fence of shell is a command only where the reply does no other work. Beside an edit it is advice to the reader. */
function withoutAdvice(pieces: Piece[], hasOtherWork: boolean): Piece[] {
  const isShellFence = ({ kind, actions }: Piece): boolean => kind === 'code' && actions[0]?.name === 'run';
  const others = pieces.filter((piece) => !isShellFence(piece));
  const works = others.some(({ actions }) => actions.some((action) => !isLook(action) && action.name !== 'finish'));
  return hasOtherWork || works ? others : pieces;
}

/** Each thing once. A look or a command is another thing after an edit. */
function distinct(steps: Step[]): Step[] {
  const seen = new Set<string>();
  let edits = 0;
  return steps.filter(({ action }) => {
    const observes = isLook(action) || action.name === 'run';
    const isNew = seen.size < seen.add((observes ? edits : '') + identity(action)).size;
    if (isNew && !observes) edits++;
    return isNew;
  });
}

export function parseReply(reply: Pick<Reply, 'text' | 'calls'>, isFile: (path: string) => boolean): Turn {
  const scanned = scan(reply.text.replaceAll('\r\n', '\n'), isFile);
  const { rest } = scanned;
  const bare = bareCode((scanned.pieces[0]?.lead ?? rest).trimStart());
  const pieces = withoutAdvice(scanned.pieces, reply.calls.length + bare.length > 0);
  const text = joined(scanned, (piece) => (isBrokenCall(piece) ? '(broken call)' : piece.source));
  const written = pieces.flatMap(({ kind, actions, lead }, index) => {
    if (index > 0 && isAlternative(kind, lead)) return [];
    return isQuoted(kind, actions, lead, pieces[index + 1]?.lead ?? rest) ? QUOTED : actions;
  });
  const unfenced = written.every(({ name }) => name === 'finish' || name === 'run') ? bare : [];
  const steps = [
    ...reply.calls.flatMap(({ name, arguments: args }, call) =>
      decodeCall(name, args).map((action) => ({ action, call })),
    ),
    ...[...unfenced, ...written].map((action) => ({ action, call: null })),
  ];
  return {
    text,
    calls: reply.calls.map(({ id, name, arguments: args }) => ({
      id,
      name: toolNamed(name) ?? (name.replace(/\W/g, '_').slice(0, 40) || 'unknown'),
      arguments: decodeArguments(args) ?? {},
    })),
    steps: distinct(withoutIllustrations(steps, isFile)),
  };
}
