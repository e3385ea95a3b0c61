// How far a reader has got in a diff. It outlives a look at another page.
import type { VirtualItem } from '@tanstack/react-virtual';
import { createContext, use } from 'react';
import { createStore, type StoreApi } from 'zustand';
import type { Behaviour } from '../../shared/behaviour.ts';
import type { Hunk } from '../../shared/candidate.ts';
import type { Part, ReviewFile, View } from '../../shared/reviewing.ts';
import { call } from '../state/bridge.ts';
import type { Match } from './find.ts';
import { type Gap, withOpened } from './gaps.ts';

/** One view of one candidate. */
export interface Shown {
  id: string;
  hash: string;
  view: View;
}

export interface Place {
  offset: number;
  /** The rows' heights, without which the offset would mean another row. */
  measured: VirtualItem[];
}

interface Reading {
  /** By path. */
  opened: ReadonlyMap<string, Hunk[]>;
  file: number;
  place: Place | null;
}

/** An opened file is held whole, so only the diffs that were read last are remembered. */
const MOST_REMEMBERED = 20;
const readings = new Map<string, StoreApi<Reading>>();

export function readingOf({ id, hash, view }: Shown): StoreApi<Reading> {
  const key = [id, hash, view].join();
  const reading = readings.get(key) ?? createStore<Reading>(() => ({ opened: new Map(), file: 0, place: null }));
  readings.delete(key);
  readings.set(key, reading);
  for (const old of [...readings.keys()].slice(0, -MOST_REMEMBERED)) readings.delete(old);
  return reading;
}

/** Shows a gap's lines, or with none, the whole file. */
export async function openGap(shown: Shown, file: ReviewFile, gap?: Gap): Promise<void> {
  const { path } = file;
  const text = await call('fileText', { ...shown, path });
  readingOf(shown).setState(({ opened }) => ({
    opened: new Map(opened).set(path, withOpened(file, opened.get(path) ?? [], text, gap)),
  }));
}

/** What the rows of a diff need to know. */
export interface Diff {
  shown: Shown;
  files: ReviewFile[];
  /** By path, for each hunk. */
  headings: ReadonlyMap<string, (string | null)[]>;
  unexecuted: Behaviour['unexecuted'];
  mayComment: boolean;
  /** What is to be left out. Null where nothing can be. */
  marked: Part[] | null;
  /** What is searched for, and the match that the reader is at. */
  pattern: RegExp | null;
  match: Match | undefined;
}

export const DiffContext = createContext<Diff | null>(null);

/** For a row of the file at this index. */
export function useDiff(index: number): Diff & { file: ReviewFile } {
  const diff = use(DiffContext) as Diff;
  return { ...diff, file: diff.files[index] as ReviewFile };
}
