import { type Action, isLook } from '../action.ts';
import type { Answer } from '../conversation.ts';
import { isQuotation } from '../edit/whole-file.ts';
import { linesOf } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';
/** A step that was not carried out. */
export interface Refused {
  action: Action;
  path: string | null;
  why: string;
  /** The fault lay in how an edit was written. */
  isMiswritten: boolean;
}

/** What came of one reply's steps. */
export interface Effects {
  answers: Answer[];
  /** Of those, what no new prompt would show by itself: the answers to searches and commands, and refusals. */
  findings: string[];
  /** The steps that changed a file. */
  edits: Action[];
  /** The files that those changed. */
  changed: string[];
  /** A read, a search or a command that changed nothing showed something. */
  learned: boolean;
  /** Such a look had been made before, with the same result. */
  repeated: boolean;
  /** The last thing that it did was to look, so it means to go on. A command after an edit only checks that edit. */
  looksOn: boolean;
  finished: boolean;
  gaveUp: string | null;
  /** Without those that only repeated another step, and so lost nothing. */
  refused: Refused[];
}

export function noEffects(): Effects {
  return {
    answers: [],
    findings: [],
    edits: [],
    changed: [],
    learned: false,
    repeated: false,
    looksOn: false,
    finished: false,
    gaveUp: null,
    refused: [],
  };
}

async function linesAt(tree: Workspace, path: string): Promise<string[]> {
  return tree.has(path) ? linesOf(await tree.read(path)) : [];
}

/** Models often give one change twice, such as an edit and then its diff. The second is refused, and loses nothing. */
export async function isLoss({ action, path: named }: Refused, before: Workspace, after: Workspace): Promise<boolean> {
  const changed = after.differences(before);
  // Beside an edit, a command is most likely there to test it, which the checks do too.
  if (action.name === 'run') return changed.length === 0;
  const edits = action.name === 'edit_file' ? action.edits.filter((edit) => edit.oldText !== edit.newText) : [];
  if (action.name === 'edit_file' && action.edits.length > 0 && edits.length === 0) return changed.length === 0;
  const texts = action.name === 'write_code' ? [action.code] : edits.map(({ newText }) => newText.split('\n'));
  for (const path of changed.filter((path) => texts.length > 0 && path === (named ?? path))) {
    const [old, now] = [await linesAt(before, path), await linesAt(after, path)];
    if (texts.every((text) => isQuotation(now, text) && !isQuotation(old, text))) return false;
  }
  return true;
}

export function isOutOfScope({ action, isMiswritten }: Refused): boolean {
  return !isMiswritten && !isLook(action);
}
