// How likely a piece of code is to need the change. A score is a logarithm: one more is about three times as likely.
import { linesIn } from '../excerpt.ts';
import { bestFirst, type CodeLead, type Lead } from './leads.ts';

/** Each from 0 to 1. */
export interface PieceSigns {
  /** It has the words of the objective and of the failing tests. */
  words: number;
  /** References lead to it, from the failure or from what the objective names. */
  reach: number;
  /** The failing tests execute it. */
  ran: number;
}

export interface FileSigns {
  /** Its path has the objective's words, or the failing test's. */
  path: number;
  isNamed: boolean;
  isWritable: boolean;
}

/** Fitted to past commits by bench/first-prompt.ts. */
const OWN = { words: 2, reach: 1.2, ran: 1 };
/** A change seldom stays in one definition, so the best signs in a file count for all of it. */
const IN_FILE = { words: 1.5, reach: 1, ran: 0.5 };
const OTHER = { path: 1.5, named: 1.5, readOnly: -2, neighbour: 0.5, code: 1 };
/** A reach of this much is a step or two from the failure. */
const USED = 0.3;
const LEAST_SIGN = 0.1;

function shareOfCode({ source, piece }: Lead): number {
  const size = (lines: string[]): number => linesIn(lines, piece).join('').replace(/\s/g, '').length;
  return size(source.code) / (size(source.lines) + 1);
}

/** Takes the leads of one file, in order. */
export function scored(leads: Lead[], file: FileSigns, signsOf: (lead: Lead) => PieceSigns): CodeLead[] {
  const signs = leads.map(signsOf);
  const weighed = (weights: PieceSigns, value: (sign: keyof PieceSigns) => number): number =>
    weights.words * value('words') + weights.reach * value('reach') + weights.ran * value('ran');
  const ofFile =
    weighed(IN_FILE, (sign) => signs.reduce((most, each) => Math.max(most, each[sign]), 0)) +
    OTHER.path * file.path +
    (file.isNamed ? OTHER.named : 0) +
    (file.isWritable ? 0 : OTHER.readOnly);
  const all = leads.map((lead, index): CodeLead => {
    const own =
      weighed(OWN, (sign) => signs[index]?.[sign] ?? 0) +
      OTHER.neighbour * Math.max(signs[index - 1]?.words ?? 0, signs[index + 1]?.words ?? 0);
    const ground = (signs[index]?.reach ?? 0) >= USED ? 'sure' : own > LEAST_SIGN ? 'sign' : 'file';
    return { ...lead, ground, score: ofFile + own + OTHER.code * shareOfCode(lead) };
  });
  const [best] = bestFirst(all);
  if (best && file.isNamed) best.ground = 'sure';
  return all;
}
