// llama.cpp's server: the OpenAI chat API, and routes of its own that tell what it has loaded and what it works on.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { Fault } from '../../../shared/fault.ts';
import type { NamedSettings } from '../../../shared/models.ts';
import { sha256 } from '../../platform/hash.ts';
import { type Backend, thinkingIn, UNDESCRIBED } from '../backend.ts';
import { fileDigest } from '../file-digest.ts';
import { ask, exchange, maybe, reportedCount, reportedText } from './endpoint.ts';
import { servedModel, streamChat, wirePrompt } from './openai.ts';

const POLL_MS = 100;

const properties = z.object({
  default_generation_settings: maybe(z.object({ n_ctx: reportedCount })),
  total_slots: reportedCount,
  model_path: reportedText,
  chat_template: reportedText,
  build_info: reportedText,
  is_sleeping: maybe(z.boolean()),
});
const slots = z.array(z.object({ id: z.int(), id_task: maybe(z.int()), is_processing: z.boolean() }));

/** A router serves several models and would load the one that a question names. A plain server ignores this. */
function about({ model }: NamedSettings, path: string, load = false): string {
  return `${path}?model=${encodeURIComponent(model)}&autoload=${load}`;
}

export const llamaServer: Backend = {
  honours: ['url', 'api_key_env', 'slots', 'reasoning_effort', 'reasoning_budget'],
  setsContext: false,
  withholdsCalls: false,

  async describe(profile, signal) {
    const [model, props] = await Promise.all([
      servedModel(profile, signal),
      ask(profile, about(profile, '/props'), properties, signal),
    ]);
    return {
      ...UNDESCRIBED,
      loaded: props !== null && !props.is_sleeping,
      sizeBytes: model?.meta?.size ?? null,
      parameters: model?.meta?.n_params ?? null,
      loadedContext: props?.default_generation_settings?.n_ctx || null,
      ...(props?.chat_template && thinkingIn(props.chat_template)),
    };
  },

  async identify(profile, signal) {
    await servedModel(profile, signal);
    const props = await ask(profile, about(profile, '/props'), properties, signal);
    // The server gives no digest. Reading gigabytes for one is worth it only when there is a pin to check.
    const path = profile.digest !== undefined && !profile.remote && props?.model_path;
    return {
      digest: path ? await fileDigest(path, signal).catch(() => null) : null,
      template: props?.chat_template ? sha256(props.chat_template) : null,
      engine: props?.build_info ? `llama.cpp ${props.build_info}` : null,
    };
  },

  async load(profile, signal) {
    const { value } = await exchange(profile, about(profile, '/props', true), null, signal);
    const props = properties.safeParse(value).data;
    if (props?.total_slots && props.total_slots < profile.slots) {
      const cause = `The server has ${props.total_slots} of the ${profile.slots} slots that the profile counts on.`;
      throw new Fault(
        'too-few-slots',
        'admission',
        cause,
        `Start it with --parallel ${profile.slots}, or lower slots.`,
      );
    }
    return { context: props?.default_generation_settings?.n_ctx || null, vramBytes: null, pid: null };
  },

  async count(profile, prompt, signal) {
    const rendered = await ask(
      profile,
      '/apply-template',
      z.object({ prompt: z.string() }),
      signal,
      wirePrompt(profile, prompt),
    );
    if (!rendered) return null;
    const body = { model: profile.model, content: rendered.prompt, add_special: true };
    return (
      (await ask(profile, '/tokenize', z.object({ tokens: z.array(z.number()) }), signal, body))?.tokens.length ?? null
    );
  },

  stream(profile, prompt, maxOutput, signal) {
    const body = { ...wirePrompt(profile, prompt), thinking_budget_tokens: profile.reasoning_budget };
    return streamChat(profile, body, maxOutput, signal);
  },

  /** The server does not say which task was ours, so this outlasts every task that was running when it began. */
  async settle(profile, signal) {
    const running = async (): Promise<string[]> => {
      const { value } = await exchange(profile, about(profile, '/slots'), null, signal).catch(() => ({ value: [] }));
      signal.throwIfAborted();
      const busy = slots.safeParse(value).data?.filter((slot) => slot.is_processing) ?? [];
      return busy.map((slot) => `${slot.id}/${slot.id_task}`);
    };
    for (let doubtful = await running(); doubtful.length > 0; ) {
      await sleep(POLL_MS, undefined, { signal });
      const still = await running();
      doubtful = doubtful.filter((task) => still.includes(task));
    }
  },
};
