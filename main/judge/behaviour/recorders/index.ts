import type { Grammar } from '../../../syntax/grammar.ts';
import { grammarOf } from '../../../syntax/parse.ts';
import { javascript } from './javascript.ts';
import { python } from './python.ts';
import type { Recorder } from './recorder.ts';

const RECORDERS: Record<Grammar['family'], Recorder | null> = { python, javascript, go: null, rust: null };

export function recorderOf(path: string): Recorder | null {
  const grammar = grammarOf(path);
  return grammar && RECORDERS[grammar.family];
}
