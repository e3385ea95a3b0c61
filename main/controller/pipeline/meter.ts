import { requestLimit } from '../../../shared/executors.ts';
import { Fault, reasonOf } from '../../../shared/fault.ts';
import { formatCount, plural } from '../../../shared/format.ts';
import type { Profile } from '../../../shared/models.ts';
import { MARGIN_TOKENS, type MeteredModel, promptRoom } from '../../agent/attempt.ts';
import { Busy } from '../../models/busy.ts';
import type { Prompt, Reply } from '../../models/model.ts';
import { UNKNOWN_USAGE } from '../../models/reply.ts';
import { sha256 } from '../../platform/hash.ts';
import type { JobRun } from './job-run.ts';
import { liveText } from './live-text.ts';

const LARGEST_RECORD_BYTES = 128 * 2 ** 20;
const ASKING = 'Asking the model';
const NO_USAGE = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 };

/** The only way to a model: each request is bounded first, has an intent before it and a receipt after. One per attempt. */
export class Meter implements MeteredModel {
  readonly profile: Profile;
  readonly room: number;
  readonly #run: JobRun;
  readonly #signal: AbortSignal;
  #requests = 0;
  #outputTokens = 0;
  #brokenStreams = 0;

  /** `profile` may differ from the job's in how it samples, and in nothing else. */
  constructor(run: JobRun, signal: AbortSignal, profile: Profile = run.profile) {
    this.#run = run;
    this.#signal = signal;
    this.profile = profile;
    this.room = promptRoom(profile);
  }

  async countTokens(prompt: Prompt): Promise<number> {
    return (await this.#count(prompt)).tokens;
  }

  async ask(prompt: Prompt): Promise<Reply> {
    const { limits } = this.#run.job.contract.task;
    const maxOutput = Math.min(this.profile.max_output, limits.output_tokens - this.#outputTokens);
    const count = await this.#count(prompt);
    this.#refuseUnlessBounded(count.tokens, maxOutput);
    await this.#onceFree(() => this.#run.beforeRequest(this.#signal));

    this.#requests++;
    const reply = await this.#send(prompt, maxOutput, count);
    // What the server did not count is charged as if every other character were a token.
    this.#outputTokens += reply.usage.output_tokens ?? Math.ceil((reply.text.length + reply.reasoning.length) / 2);
    this.#signal.throwIfAborted();
    if (reply.end === 'broken' && ++this.#brokenStreams > limits.retries) {
      const cause = `The model server broke off ${plural(this.#brokenStreams, 'time')}: ${reply.error}`;
      throw new Fault('stream-broken', 'infrastructure', cause, "Look at the server's log, then retry.");
    }
    return reply;
  }

  #onceFree<T>(work: (isAgain: boolean) => Promise<T>): Promise<T> {
    return this.#run.waits.through(ASKING, this.#signal, work);
  }

  #count(prompt: Prompt): Promise<{ tokens: number; exact: boolean }> {
    return this.#onceFree(() => this.#run.model.countTokens(prompt, this.#signal));
  }

  #refuseUnlessBounded(promptTokens: number, maxOutput: number): void {
    const { services, id, job } = this.#run;
    const { limits } = job.contract.task;
    const remedy = (limit: string): string => `Try a stronger model or a smaller task, or raise limits.${limit}.`;
    if (this.#requests >= requestLimit(limits, this.profile)) {
      throw new Fault(
        'requests-spent',
        'model',
        `The model was not done after ${plural(this.#requests, 'request')}.`,
        remedy('requests'),
      );
    }
    if (maxOutput <= 0) {
      const cause = `The model was not done after writing ${plural(limits.output_tokens, 'token')}.`;
      throw new Fault('output-spent', 'model', cause, remedy('output_tokens'));
    }
    if (promptTokens + maxOutput + MARGIN_TOKENS > this.profile.context) {
      const sum = [promptTokens, maxOutput, MARGIN_TOKENS, this.profile.context].map(formatCount);
      const cause = `A prompt of ${sum[0]} tokens, ${sum[1]} for the reply and ${sum[2]} to spare do not fit a context of ${sum[3]}.`;
      throw new Fault('context-full', 'model', cause, "Narrow the task, or raise the profile's context.");
    }
    if (services.store.events.bytesOf(id) > LARGEST_RECORD_BYTES) {
      throw new Fault(
        'record-too-large',
        'admission',
        "The job's record has passed 128 MiB.",
        'Split the task into smaller ones.',
      );
    }
  }

  async #send(prompt: Prompt, maxOutput: number, count: { tokens: number; exact: boolean }): Promise<Reply> {
    const { services, id } = this.#run;
    const model = services.models.open(this.profile);
    const { journal, store } = services;
    const request = journal.commit(() => {
      const request = store.requests.intend(id, this.profile.name, sha256(JSON.stringify(prompt)));
      const changes = { step: ASKING, usage: store.requests.usageOf(id) };
      journal.record(id, changes, { type: 'request-sent', request, prompt_tokens: count.tokens, exact: count.exact });
      return request;
    });

    /** Null while the server has turned the request away. */
    let started: number | null = null;
    const live = liveText(id, journal);
    const conclude = ({ end, text, reasoning, error, usage }: Reply): void =>
      journal.commit(() => {
        const duration_ms = started === null ? 0 : Math.round(performance.now() - started);
        const firstAt = live.firstAt();
        const first_token_ms = firstAt && started && Math.round(firstAt - started);
        store.requests.conclude(id, request, end, usage, duration_ms);
        const event = {
          type: 'request-done',
          request,
          end,
          text,
          reasoning,
          error,
          usage,
          first_token_ms,
          duration_ms,
        } as const;
        journal.record(id, { usage: store.requests.usageOf(id) }, event);
      });

    // However often the server says that it is busy, this is one request.
    const send = async (isAgain: boolean): Promise<Reply> => {
      // It may have been loading another model.
      if (isAgain) await this.#run.beforeRequest(this.#signal);
      [started, this.#run.serverMayBeBusy] = [performance.now(), true];
      return model.chat(prompt, maxOutput, live.add, this.#signal).catch((error: unknown) => {
        if (error instanceof Busy) [started, this.#run.serverMayBeBusy] = [null, false];
        throw error;
      });
    };
    const reply = await this.#onceFree(send)
      .finally(live.stop)
      .catch((error: unknown) => {
        conclude({
          end: this.#signal.aborted ? 'cancelled' : 'broken',
          text: '',
          reasoning: '',
          calls: [],
          error: this.#signal.aborted ? null : reasonOf(error).message,
          usage: started === null ? NO_USAGE : UNKNOWN_USAGE,
        });
        throw error;
      });
    this.#run.serverMayBeBusy = reply.end !== 'stop' && reply.end !== 'length';
    conclude(reply);
    return reply;
  }
}
