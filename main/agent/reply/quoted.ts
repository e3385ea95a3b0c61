import { type Action, isLook } from '../action.ts';
import type { Form } from './form.ts';
import { lastLine } from './headings.ts';

const FENCE = /^[ \t]*(?:`{3,}|~{3,})[\w+#-]*[ \t]*$/gm;
const DISOWNS = /\b(?:not|never|avoid|example|wrong|mistake|would|could|instead of|such as)\b|n['’]t\b/i;
const OFFERS_ANOTHER =
  /^\W*(?:alternative(?:ly)?|or,? (?:you|we|if|simply|equivalently)|(?:another|an alternative) (?:option|way|approach)|option (?:2|b))\b/im;

/** A second way to do what the reply has just done, which would undo or repeat the first. */
export function isAlternative(kind: Form['kind'], lead: string): boolean {
  return (kind === 'edit' || kind === 'code') && OFFERS_ANOTHER.test(lead);
}

/** Whether the prose around a call only mentions it. The more a call could destroy, the more plainly it must be meant. */
export function isQuoted(kind: Form['kind'], actions: Action[], lead: string, after: string): boolean {
  if (kind === 'edit' || kind === 'code') return false;
  const sharesLine = /^[^\n]*[\w`]/.test(after) && !/^`{3}\s*$/.test(after);
  if (kind !== 'command' && (sharesLine || /[^`]`$|^`$/.test(lead.slice(-2)))) return true;
  if (actions.every((action) => isLook(action) || action.name === 'finish')) return false;
  const sentence =
    lastLine(lead)
      .split(/[.!?] /)
      .at(-1) ?? '';
  const destroys = actions.some(({ name }) => name === 'delete_file' || name === 'move_file');
  if (!destroys) return kind === 'json' && /:$/.test(sentence) && DISOWNS.test(sentence);
  const following = after.replace(FENCE, '').trim();
  return (
    (DISOWNS.test(sentence) && !sentence.endsWith('.')) ||
    DISOWNS.test(following) ||
    (kind === 'json' && following !== '')
  );
}
