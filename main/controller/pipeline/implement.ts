import type { Candidate } from '../../../shared/candidate.ts';
import { Fault, type Reason, reasonOf } from '../../../shared/fault.ts';
import type { Profile } from '../../../shared/models.ts';
import type { Head, LeftOut, Outcome } from '../../agent/attempt.ts';
import { resampled } from '../../models/profile.ts';
import type { Overlay } from '../../platform/tree.ts';
import { withFlags } from '../../verify/evidence.ts';
import type { Feedback, Verdict } from '../../verify/judge.ts';
import { onConflict } from '../review/files.ts';
import { type Execute, openExecutor } from './executor.ts';
import type { HeadStart } from './head-start.ts';
import type { JobRun } from './job-run.ts';
import { Meter } from './meter.ts';
import { resultOf } from './result.ts';
import type { Workbench } from './workbench.ts';

/** Loads the model while the baseline runs. Whichever fails first stops the other. */
async function prepare(run: JobRun, headStart: HeadStart): Promise<Workbench> {
  const { services, emit, signal } = run;
  const loading = run.load().catch((error: unknown) => run.fail(error));
  try {
    const bench = await headStart.claim(emit, signal);
    run.sandbox = bench.sandbox;
    services.store.jobs.keep(run.id, { base: bench.base.id });
    const step = run.isWaiting ? {} : { step: 'Loading the model' };
    services.journal.update(run.id, { kind: bench.judge.kind, sandbox: bench.sandbox.report, ...step });
    await run.requireQualified(bench.judge.kind, bench.sandbox.report);
    await loading;
    signal.throwIfAborted();
    return bench;
  } catch (error) {
    run.fail(error);
    await loading;
    throw error;
  }
}

async function editsOf({ services }: JobRun, bench: Workbench, candidate?: Candidate): Promise<Overlay | undefined> {
  return candidate && bench.withoutSupplied(await services.repos.merge(candidate.changes, bench.base));
}

function lines(...parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

/** The implementation lane: attempts, each from the best try so far, until one may be accepted or none is left. */
class Attempts {
  readonly #run: JobRun;
  readonly #bench: Workbench;
  readonly #execute: Execute;
  readonly #wish = { isAsked: false };
  #sentBack: Overlay | undefined;
  #best: (Feedback & { overlay: Overlay }) | null = null;

  constructor(run: JobRun, bench: Workbench, execute: Execute) {
    this.#execute = execute;
    this.#run = run;
    this.#bench = bench;
  }

  /** Returns the last verdict's reason. Throws when the last attempt never got as far as a verdict. */
  async run(): Promise<Reason | null> {
    const run = this.#run;
    const { samples, attempts } = run.job.contract.task.limits;
    const { revises } = run.job.contract;
    const note = revises && `A reviewer sent this work back: ${revises.note}`;
    const revised = revises && run.services.store.jobs.get(revises.job).work;
    if (revised && !revised.expired)
      this.#sentBack = await editsOf(run, this.#bench, revised.candidate).catch(onConflict(undefined));
    if (revised && !this.#sentBack)
      run.emit({ type: 'note', message: 'The work that was sent back no longer fits, so only its note is kept.' });
    // The first attempt begins at what a smaller model left, or at what a reviewer sent back.
    const start = (await editsOf(run, this.#bench, run.job.work.candidate)) ?? this.#sentBack;
    const first = start || note ? { overlay: start ?? new Map(), report: lines(note, run.job.work.failure) } : null;
    let head = first;
    for (let number = 1; ; number++) {
      const isSample = number > 1 && number <= samples;
      const isLast = number === samples + attempts - 1;
      if (isSample) run.emit({ type: 'note', message: `Sample ${number} of ${samples} starts afresh.` });
      const outcome = await (isSample ? this.#attempt(first, resampled(run.profile, number)) : this.#attempt(head));
      if (outcome.done) {
        const { verification, reason, report } = await this.#verify(outcome.overlay, outcome.leftOut);
        if (verification !== 'failed' || isLast) return reason;
        head = { overlay: outcome.overlay, report: lines(note, report) };
        continue;
      }

      const { reason } = outcome;
      const isHopeless =
        reason.blame !== 'model' || run.requests === 0 || (reason.code === 'gave-up' && number >= samples);
      if (isLast || isHopeless) {
        await this.#keepBest();
        throw Fault.from(reason);
      }
      const failure = this.#best?.report ?? this.#bench.judge.baselineReport;
      const report = lines(first?.report, failure, `An earlier try ended: ${reason.message}`);
      head = { overlay: this.#best?.overlay ?? first?.overlay ?? new Map(), report };
    }
  }

  async #attempt(head: Head | null, profile?: Profile): Promise<Outcome> {
    const run = this.#run;
    const { snapshot, judge } = this.#bench;
    const { kind, scope, baselineReport, baselineDistance } = judge;
    const watched = { kind, scope, baselineReport, baselineDistance, check: this.#check.bind(this) };
    const given = {
      task: run.job.contract.task,
      snapshot,
      head,
      sentBack: this.#sentBack,
      wish: this.#wish,
      judge: watched,
      emit: run.emit,
    };
    let collected: Overlay = new Map();
    const keep = (overlay: Overlay): void => {
      collected = overlay;
    };
    const outcome = await run
      .attempt(
        (signal) => this.#execute({ ...given, model: new Meter(run, signal, profile), signal }, keep),
        (ended) => (ended.done ? null : ended.reason),
      )
      .catch((error: unknown): Outcome => ({ done: false, reason: reasonOf(error) }));
    if (!outcome.done && collected.size > 0) await this.#salvage(collected);
    return outcome;
  }

  /** Ranks what an outside agent left with the other tries. Where no check can run, it yields only to a green one. */
  async #salvage(overlay: Overlay): Promise<void> {
    const { signal } = this.#run;
    const feedback = signal.aborted ? null : await this.#check(overlay, signal).catch(() => null);
    if (!feedback && !this.#best?.green) this.#best = { green: false, report: '', distance: Infinity, overlay };
  }

  async #check(overlay: Overlay, signal: AbortSignal): Promise<Feedback> {
    this.#run.step('Running the checks');
    const feedback = await this.#bench.judge.check(overlay, signal);
    if (overlay.size > 0 && feedback.distance <= (this.#best?.distance ?? Infinity)) {
      this.#best = { ...feedback, overlay: new Map(overlay) };
    }
    return feedback;
  }

  async #verify(overlay: Overlay, leftOut: LeftOut[]): Promise<Verdict> {
    const run = this.#run;
    const edits = new Map(overlay);
    run.step('Verifying');
    // Kept unverified first, in case the job is cancelled meanwhile.
    run.result = await resultOf(run.services, this.#bench, edits, null);
    const judged = await this.#bench.judge.verify(edits, run.signal);
    const flags = leftOut.map(({ path, why }) => ({ code: 'left-out', message: why, path, line: null }));
    const verdict = { ...judged, evidence: withFlags(judged.evidence, flags) };
    if (this.#best?.green && verdict.verification === 'failed') this.#best.report = verdict.report;
    run.result = await resultOf(run.services, this.#bench, edits, verdict);
    return verdict;
  }

  /** So that whoever takes the task over does not start from nothing. */
  async #keepBest(): Promise<void> {
    const run = this.#run;
    const { judge } = this.#bench;
    const best = this.#best;
    if (!best) {
      run.result.work.failure ??= run.job.work.failure ?? (judge.baselineReport || undefined);
      return;
    }
    // Green work that the model never called finished is no result. A trial is judged all the same.
    const { trial } = run.job.contract;
    const isJudged = (trial || !best.green) && !run.signal.aborted;
    const verdict = isJudged ? await judge.verify(best.overlay, run.signal).catch(() => null) : null;
    if (!verdict && run.result.work.evidence) return;
    run.result = await resultOf(
      run.services,
      this.#bench,
      best.overlay,
      verdict?.reason === null && !trial ? null : verdict,
    );
    run.result.work.failure ??= best.report || undefined;
  }
}

export async function implement(run: JobRun, headStart: HeadStart): Promise<Reason | null> {
  run.step('Running the baseline');
  const bench = await prepare(run, headStart);
  return new Attempts(run, bench, await openExecutor(run, bench.snapshot)).run();
}
