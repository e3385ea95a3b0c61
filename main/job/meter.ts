import { reasonOf } from '../../shared/fault.ts';
import type { Profile } from '../../shared/models.ts';
import { type MeteredModel, promptRoom } from '../agent/attempt.ts';
import { Busy } from '../models/busy.ts';
import type { Prompt, Reply } from '../models/model.ts';
import { UNKNOWN_USAGE } from '../models/reply.ts';
import { sha256 } from '../platform/hash.ts';
import type { Budget } from './budget.ts';
import { liveText } from './live-text.ts';
import type { RunningJob } from './running-job.ts';

const ASKING = 'Asking the model';
const NO_USAGE = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 };

interface Count {
  tokens: number;
  exact: boolean;
}

/** The only way to a model: each request is within the budget, has an intent before it and a receipt after. */
export class Meter implements MeteredModel {
  readonly profile: Profile;
  readonly room: number;
  readonly #run: RunningJob;
  readonly #budget: Budget;
  readonly #signal: AbortSignal;

  /** `profile` may differ from the job's in how it samples, and in nothing else. */
  constructor(run: RunningJob, budget: Budget, signal: AbortSignal, profile: Profile = run.profile) {
    this.#run = run;
    this.#budget = budget;
    this.#signal = signal;
    this.profile = profile;
    this.room = promptRoom(profile);
  }

  async countTokens(prompt: Prompt): Promise<number> {
    return (await this.#count(prompt)).tokens;
  }

  async ask(prompt: Prompt): Promise<Reply> {
    const count = await this.#count(prompt);
    const maxOutput = this.#budget.allowRequest(count.tokens);
    await this.#onceFree(() => this.#run.session.beforeRequest(this.#signal));
    const reply = await this.#send(this.#intend(prompt, count), prompt, maxOutput);
    this.#signal.throwIfAborted();
    this.#budget.charge(reply);
    return reply;
  }

  #onceFree<T>(work: (isAgain: boolean) => Promise<T>): Promise<T> {
    return this.#run.session.onceFree(ASKING, this.#signal, work, this.#budget);
  }

  #count(prompt: Prompt): Promise<Count> {
    return this.#onceFree(() => this.#run.session.model.countTokens(prompt, this.#signal));
  }

  /** Returns the request's number. */
  #intend(prompt: Prompt, { tokens: prompt_tokens, exact }: Count): number {
    const { services, id, trajectory, onRequest } = this.#run;
    const { journal, store } = services;
    const request = journal.commit(() => {
      const request = store.requests.intend(id, this.profile.name, sha256(JSON.stringify(prompt)));
      const usage = store.requests.usageOf(id);
      trajectory.add(request, prompt);
      journal.move(id, { type: 'usage', usage }, { type: 'request-sent', request, prompt_tokens, exact });
      this.#run.step(ASKING);
      return request;
    });
    onRequest();
    return request;
  }

  #conclude(request: number, reply: Reply, started: number | null, firstAt: number | null): void {
    const { services, id } = this.#run;
    const { journal, store } = services;
    const { end, text, reasoning, error, usage } = reply;
    const duration_ms = started === null ? 0 : Math.round(performance.now() - started);
    const first_token_ms = firstAt && started && Math.round(firstAt - started);
    const calls = reply.calls.length > 0 ? reply.calls : undefined;
    journal.commit(() => {
      store.requests.conclude(id, request, end, usage, duration_ms);
      journal.move(
        id,
        { type: 'usage', usage: store.requests.usageOf(id) },
        { type: 'request-done', request, end, text, reasoning, calls, error, usage, first_token_ms, duration_ms },
      );
    });
  }

  async #send(request: number, prompt: Prompt, maxOutput: number): Promise<Reply> {
    const { services, id, session } = this.#run;
    const [model, signal] = [services.models.open(this.profile), this.#signal];
    const live = liveText(id, services.journal);
    /** Null while the server has turned the request away. */
    let started: number | null = null;

    // However often the server says that it is busy, this is one request.
    const send = async (isAgain: boolean): Promise<Reply> => {
      // It may have been loading another model.
      if (isAgain) await session.beforeRequest(signal);
      started = performance.now();
      return session
        .request(() => model.chat(prompt, maxOutput, live.add, signal))
        .catch((error: unknown) => {
          if (error instanceof Busy) started = null;
          throw error;
        });
    };
    const reply = await this.#onceFree(send)
      .finally(live.stop)
      .catch((thrown: unknown) => {
        const [end, error] = signal.aborted
          ? ['cancelled' as const, null]
          : ['broken' as const, reasonOf(thrown).message];
        const usage = started === null ? NO_USAGE : UNKNOWN_USAGE;
        this.#conclude(request, { end, text: '', reasoning: '', calls: [], error, usage }, started, live.firstAt());
        throw thrown;
      });
    this.#conclude(request, reply, started, live.firstAt());
    return reply;
  }
}
