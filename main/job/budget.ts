import { requestLimit } from '../../shared/executors.ts';
import { Fault } from '../../shared/fault.ts';
import { formatCount, formatDuration, plural } from '../../shared/format.ts';
import type { Profile } from '../../shared/models.ts';
import { MARGIN_TOKENS } from '../agent/attempt.ts';
import type { Reply } from '../models/model.ts';
import { type Stopwatch, startStopwatch } from '../platform/stopwatch.ts';
import type { Job } from '../store/job-store.ts';
import type { Store } from '../store/store.ts';

const LARGEST_RECORD_BYTES = 128 * 2 ** 20;

function batchSpent(): Fault {
  const cause = 'The batch has used up its time or its attempts.';
  return new Fault('batch-spent', 'admission', cause, 'Retry this job by itself.');
}

/** All that one attempt may spend: time, requests, tokens and room in the store. Whoever opens one closes it. */
export class Budget {
  readonly #store: Store;
  readonly #job: Job;
  readonly #profile: Profile;
  readonly #deadline = new AbortController();
  readonly #clock: Stopwatch;
  readonly #allowedMs: number;
  #waitedMs = 0;
  #requests = 0;
  #outputTokens = 0;
  #brokenStreams = 0;

  /** Takes an attempt from the job's batch, or throws `batch-spent`. */
  constructor(store: Store, job: Job, profile: Profile) {
    const left = store.batches.left(job.batch);
    if (left.attempts <= 0 || left.ms <= 0) throw batchSpent();
    store.batches.spend(job.batch, { attempts: 1, ms: 0 });
    const attemptMs = job.contract.task.limits.attempt_seconds * 1000;
    this.#store = store;
    this.#job = job;
    this.#profile = profile;
    this.#allowedMs = Math.min(left.ms, attemptMs);
    this.#clock = startStopwatch(this.#allowedMs, () =>
      this.#deadline.abort(left.ms < attemptMs ? batchSpent() : this.#whyLate()),
    );
  }

  /** Aborts when the time is up. */
  get signal(): AbortSignal {
    return this.#deadline.signal;
  }

  get leftMs(): number {
    return this.#allowedMs - this.#clock.elapsedMs();
  }

  get leftRequests(): number {
    return requestLimit(this.#job.contract.task.limits, this.#profile) - this.#requests;
  }

  /** Time that went to waiting for a busy server, which is not held against the model. */
  noteWait(pauseMs: number): void {
    this.#waitedMs += pauseMs;
  }

  /** Takes a request, and returns the most tokens that its reply may have. Throws when it may not go out. */
  allowRequest(promptTokens: number): number {
    const { limits } = this.#job.contract.task;
    const { context, max_output } = this.#profile;
    const maxOutput = Math.min(max_output, limits.output_tokens - this.#outputTokens);
    const remedy = (limit: string): string => `Try a stronger model or a smaller task, or raise limits.${limit}.`;
    if (this.leftRequests <= 0) {
      const cause = `The model was not done after ${plural(this.#requests, 'request')}.`;
      throw new Fault('requests-spent', 'model', cause, remedy('requests'));
    }
    if (maxOutput <= 0) {
      const cause = `The model was not done after writing ${plural(limits.output_tokens, 'token')}.`;
      throw new Fault('output-spent', 'model', cause, remedy('output_tokens'));
    }
    if (promptTokens + maxOutput + MARGIN_TOKENS > context) {
      const sum = [promptTokens, maxOutput, MARGIN_TOKENS, context].map(formatCount);
      const cause = `A prompt of ${sum[0]} tokens, ${sum[1]} for the reply and ${sum[2]} to spare do not fit a context of ${sum[3]}.`;
      throw new Fault('context-full', 'model', cause, "Narrow the task, or raise the profile's context.");
    }
    const { id } = this.#job.receipt;
    if (this.#store.events.bytesOf(id) + this.#store.prompts.bytesOf(id) > LARGEST_RECORD_BYTES) {
      const cause = "The job's record has passed 128 MiB.";
      throw new Fault('record-too-large', 'admission', cause, 'Split the task into smaller ones.');
    }
    this.#requests++;
    return maxOutput;
  }

  /** What the server did not count is charged as if every other character were a token. */
  chargeOutput({ usage, text, reasoning }: Reply): void {
    this.#outputTokens += usage.output_tokens ?? Math.ceil((text.length + reasoning.length) / 2);
  }

  /** Throws when the reply broke off and no retry is left. */
  charge(reply: Reply): void {
    const { end, error } = reply;
    this.chargeOutput(reply);
    if (end !== 'broken' || ++this.#brokenStreams <= this.#job.contract.task.limits.retries) return;
    const cause = `The model server broke off ${plural(this.#brokenStreams, 'time')}: ${error}`;
    throw new Fault('stream-broken', 'infrastructure', cause, "Look at the server's log, then retry.");
  }

  close(): void {
    this.#clock.stop();
    this.#store.batches.spend(this.#job.batch, { attempts: 0, ms: Math.round(this.#clock.elapsedMs()) });
  }

  /** It is the server's fault if most of the time went to waiting for it. */
  #whyLate(): Fault {
    const allowed = formatDuration(this.#allowedMs);
    if (this.#waitedMs > this.#allowedMs / 2) {
      const cause = `The model server was busy for ${formatDuration(this.#waitedMs)} of the attempt's ${allowed}.`;
      return new Fault(
        'server-busy',
        'infrastructure',
        cause,
        'Retry once it is free, or raise limits.attempt_seconds.',
      );
    }
    const remedy = 'Use a faster model, or raise limits.attempt_seconds.';
    return new Fault('attempt-timed-out', 'model', `The attempt was not done after ${allowed}.`, remedy);
  }
}
