import type { Piece } from '../backend.ts';

const FINISHED = /^(stop(_sequence)?|eos(_token)?|end_turn|tool_(calls?|use))$/i;
const CUT_SHORT = /^((model_)?length|max_(output_)?tokens)$/i;

/** Servers have many words for the two ends. Any other, such as `content_filter` or `abort`, broke the reply. */
export function endOf(reason: string): Piece['end'] {
  if (FINISHED.test(reason)) return 'stop';
  if (CUT_SHORT.test(reason)) return 'length';
  throw new Error(`The server ended the reply with "${reason}".`);
}
