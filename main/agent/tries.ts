import type { Reason } from '../../shared/fault.ts';
import type { Feedback } from '../judge/judge.ts';
import type { Overlay } from '../platform/tree.ts';
import { isLook } from './action.ts';
import { type Attempt, endsOnGreen, type LeftOut, type Outcome } from './attempt.ts';
import { clip } from './excerpt.ts';
import type { Effects } from './tools/toolbox.ts';
import { fingerprintOf, type Workspace } from './workspace.ts';

/** The trees that one attempt has tried, and what of the model's replies is missing from the present one. */
export class Tries {
  readonly #attempt: Attempt;
  readonly #workspace: Workspace;
  readonly #start: string;
  /** On each tree that the checks ran on. */
  readonly #feedback = new Map<string, Feedback>();
  /** Those of them that the files have been, and that were not only tried aside. */
  readonly #visited = new Set<string>();
  /** Of the trees that were kept, the nearest to green, and of equals the latest. */
  #best: { files: Workspace; distance: number };
  #leftOut: LeftOut[] = [];
  /** Green work to fall back on, and whether the model has called it finished. */
  #standby: { overlay: Overlay; leftOut: LeftOut[]; isFinished: boolean } | null = null;

  constructor(attempt: Attempt, workspace: Workspace) {
    this.#attempt = attempt;
    this.#workspace = workspace;
    this.#start = workspace.fingerprint;
    // How near an earlier attempt's work is to green is not known.
    const distance = workspace.overlay.size > 0 ? Infinity : attempt.judge.baselineDistance;
    this.#best = { files: workspace.copy(), distance };
  }

  get isNew(): boolean {
    const tree = this.#workspace.fingerprint;
    return tree !== this.#start && !this.#visited.has(tree);
  }

  /** The model finished, and has been asked for more. */
  get hasFinished(): boolean {
    return this.#standby?.isFinished ?? false;
  }

  /**
   * The feedback on the tree as it is. Undefined while it holds no work: no edit, the work that was sent back, or what
   * an earlier attempt left, unless the model `standsBy` that.
   */
  async check(standsBy: boolean): Promise<Feedback | undefined> {
    const { sentBack } = this.#attempt;
    const tree = this.#workspace.fingerprint;
    if (tree === this.#start && !(standsBy && this.#workspace.overlay.size > 0)) return undefined;
    if (sentBack && tree === fingerprintOf(sentBack)) return undefined;
    const feedback = await this.preview(this.#workspace);
    this.#visited.add(tree);
    return feedback;
  }

  /** The feedback on any tree. The checks run once for each. */
  async preview({ fingerprint, overlay }: Workspace): Promise<Feedback> {
    const { judge, signal } = this.#attempt;
    const feedback = this.#feedback.get(fingerprint) ?? (await judge.check(overlay, signal));
    this.#feedback.set(fingerprint, feedback);
    return feedback;
  }

  /** Only a fix goes back. Other work starts green, so its distance says nothing of how much is done. */
  returnToBest(): { feedback: Feedback | undefined; wentBack: boolean } {
    const [workspace, { files, distance }] = [this.#workspace, this.#best];
    const paths = endsOnGreen(this.#attempt) && distance < Infinity ? workspace.differences(files) : [];
    for (const path of paths) workspace.restore(files, path);
    return { feedback: this.#feedback.get(workspace.fingerprint), wentBack: paths.length > 0 };
  }

  /** A reply's changes stand. What it could not change is owed until a later reply changes that file. */
  keep({ changed, refused }: Effects, feedback: Feedback | undefined): void {
    if (changed.length === 0) return;
    if (feedback && feedback.distance <= this.#best.distance) {
      this.#best = { files: this.#workspace.copy(), distance: feedback.distance };
    }
    const isOwed = ({ path }: LeftOut): boolean => path !== null && !changed.includes(path);
    const missed = refused
      .filter(({ action }) => !isLook(action))
      .map(({ path, why }) => ({ path, why: `An edit was refused: ${clip(why.split('\n')[0] ?? '', 300)}` }));
    this.#leftOut = [...this.#leftOut.filter(isOwed), ...missed];
    const isBetter = this.hasFinished ? !feedback?.wish : this.#attempt.judge.kind === 'fix';
    if (feedback?.green && isBetter) this.standBy(this.hasFinished);
  }

  /** Takes files out of green work, unless the checks or the proof need them. Returns whether it did. */
  async drop(paths: string[]): Promise<boolean> {
    const [workspace, without] = [this.#workspace, this.#workspace.copy()];
    for (const path of paths) without.remove(path);
    this.standBy(true);
    const [before, after] = [await this.preview(workspace), await this.preview(without)];
    if (!after.green || (after.wish && !before.wish)) return false;
    for (const path of paths) workspace.remove(path);
    return true;
  }

  standBy(isFinished: boolean): void {
    this.#standby = { overlay: this.#workspace.overlay, leftOut: this.#leftOut, isFinished };
  }

  done(): Outcome {
    return { done: true, overlay: this.#workspace.overlay, leftOut: this.#leftOut };
  }

  /** A green fix, or finished work, is not lost because the model, asked to go on, came to nothing. */
  fallBack(reason: Reason): Outcome | null {
    if (!this.#standby) return null;
    const { overlay, leftOut, isFinished } = this.#standby;
    const unfinished = { path: null, why: `The model meant to go on. ${reason.message}` };
    return { done: true, overlay, leftOut: isFinished || leftOut.length > 0 ? leftOut : [unfinished] };
  }
}
