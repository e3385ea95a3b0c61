import type { Reply, ToolCall } from '../../models/model.ts';
import type { Action } from '../action.ts';
import { decodeArguments, decodeCall, toolNamed } from './calls.ts';
import { codeIn } from './code.ts';
import { scanText } from './scan.ts';

/** A whole reply, understood. */
export interface Turn {
  /** What goes back in the history: no thoughts and no broken JSON. */
  text: string;
  calls: ToolCall[];
  /** Each thing asked for, once. `call` is the index of the structured call that asked, if one did. */
  steps: { action: Action; call: number | null }[];
}

/** Equal for one action in two forms, which differ in how they end their last line. */
function identity(action: Action): string {
  if (action.name !== 'edit_file') return JSON.stringify(action);
  return JSON.stringify([action.path, action.edits.map((edit) => [edit.oldText.trimEnd(), edit.newText.trimEnd()])]);
}

/** With `takesCode`, the code blocks of a reply that asks for nothing else are taken for its edits. */
export function parseReply(
  reply: Pick<Reply, 'text' | 'calls'>,
  isFile: (path: string) => boolean,
  takesCode = false,
): Turn {
  const scanned = scanText(reply.text, isFile);
  const steps = [
    ...reply.calls.map(({ name, arguments: args }, call) => ({ action: decodeCall(name, args), call })),
    ...scanned.actions.map((action) => ({ action, call: null })),
  ];
  if (takesCode && steps.every(({ action }) => action.name === 'finish')) {
    steps.unshift(...codeIn(scanned.text, isFile).map((action) => ({ action, call: null })));
  }
  const seen = new Set<string>();
  return {
    text: scanned.wellFormed,
    calls: reply.calls.map(({ id, name, arguments: args }) => ({
      id,
      name: toolNamed(name) ?? (name.replace(/\W/g, '_').slice(0, 40) || 'unknown'),
      arguments: decodeArguments(args) ?? {},
    })),
    steps: steps.filter(({ action }) => seen.size < seen.add(identity(action)).size),
  };
}
