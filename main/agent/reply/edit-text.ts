import type { Action } from '../action.ts';
import { BLOCK } from './blocks.ts';
import { DIFF, PATCH } from './diffs.ts';
import type { Form } from './form.ts';
import { scanner } from './scan.ts';

export const EDITS: Form[] = [BLOCK, PATCH, DIFF];

const scan = scanner(EDITS);

/** The edits in a call's argument: blocks, a diff or a patch. Those that name no file are for `path`. */
export function editsIn(text: string, path: string | null): Action[] {
  const { pieces } = scan(
    text.replaceAll('\r\n', '\n').replace(/^.*?(?=\*{3} Begin Patch)/, ''),
    (name) => name === path,
  );
  return pieces
    .flatMap(({ actions }) => actions)
    .map((action) => (action.name === 'edit_file' ? { ...action, path: action.path ?? path } : action));
}
