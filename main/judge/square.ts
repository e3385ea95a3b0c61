// Old and new code against old and new tests. Each corner is a run of the candidate with some of its parts put back.
import type { Overlay } from '../platform/tree.ts';
import type { Case } from './case.ts';
import { compare } from './compare.ts';
import type { Observation } from './runs/results.ts';
import { only, type Part, type Side } from './sides.ts';
import type { Trial } from './suite.ts';

export class Square {
  readonly overlay: Overlay;
  readonly parts: Part[];
  readonly context: Case;
  readonly signal: AbortSignal;
  /** By the parts that ran, so that a corner which equals another costs nothing. */
  readonly #runs = new Map<string, Observation>();

  constructor(overlay: Overlay, parts: Part[], context: Case, signal: AbortSignal) {
    this.overlay = overlay;
    this.parts = parts;
    this.context = context;
    this.signal = signal;
    this.#runs.set('', context.visible.expectation.baseline);
  }

  on(...sides: Side[]): Part[] {
    return this.parts.filter(({ side }) => sides.includes(side));
  }

  /** Whether `write` names its file exactly, which makes changing it part of the task. */
  isNamed({ edit }: Part): boolean {
    return this.context.setup.task.write.includes(edit.path);
  }

  /** The whole candidate. */
  whole(phase: 'edit' | 'replication'): Promise<Trial> {
    return this.corner(this.parts, phase);
  }

  async corner(kept: Part[], phase: 'edit' | 'replication' | 'old-tests' | 'contrast'): Promise<Trial> {
    const { visible } = this.context;
    const key = this.parts.flatMap((part, index) => (kept.includes(part) ? index : [])).join();
    const rules = { hasNewTests: kept.some(({ side }) => side !== 'code') };
    const known = this.#runs.get(key);
    if (known) return { run: known, problems: compare(known, { ...visible.expectation, ...rules }) };
    const trial = await visible.attempt(only(kept, this.overlay), phase, this.signal, rules);
    this.#runs.set(key, trial.run);
    return trial;
  }
}
