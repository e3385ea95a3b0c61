import { insertion, leadOf } from '../../../syntax/spans.ts';
import type { Recorder } from './recorder.ts';

export const python: Recorder = {
  variables: () => ({ UNDERSTUDY_CALLS: '1' }),
  prepare: () => [],
  blocks: ['block'],

  // As the innermost decorator, it sees the function itself, and leaves the others what they expect.
  watch({ startIndex }, { id, boundaries }, text) {
    const literals = boundaries.map((value) => (value === null ? 'None' : JSON.stringify(value)));
    return [insertion(startIndex, `@understudy_watch(${id}, [${literals.join(', ')}])\n${leadOf(text, startIndex)}`)];
  },

  mark({ type, firstChild, startIndex }, id, text) {
    // A docstring must stay first.
    if (type === 'case_clause' || (type === 'expression_statement' && firstChild?.type === 'string')) return [];
    const lead = leadOf(text, startIndex);
    return [insertion(startIndex, `understudy_reached(${id})${lead.trim() ? '; ' : `\n${lead}`}`)];
  },
};
