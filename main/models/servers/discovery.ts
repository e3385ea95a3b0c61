import * as z from 'zod';
import { type NamedSettings, profileSchema } from '../../../shared/models.ts';
import { Busy } from '../busy.ts';
import { ask, parseAddress } from './endpoint.ts';
import { ollamaModels } from './ollama.ts';
import { servedModels } from './openai.ts';

const PATIENCE_MS = 1500;

/** Where each server listens unless told otherwise. */
export const USUAL_URLS = {
  ollama: 'http://127.0.0.1:11434',
  'llama.cpp': 'http://127.0.0.1:9931',
  openai: 'http://127.0.0.1:1234',
};
const OLDER_LLAMA_CPP = 'http://127.0.0.1:8080';
const VLLM = 'http://127.0.0.1:8000';

/** Only addresses on this machine: another host needs a profile that says `remote`. */
export function addressesToTry({ UNDERSTUDY_DISCOVER, OLLAMA_HOST }: NodeJS.ProcessEnv): string[] {
  const ollama = OLLAMA_HOST?.trim()
    .replace(/^["']|["']$/g, '')
    .replace(/^[\w.]+$/, '$&:11434');
  const addresses = UNDERSTUDY_DISCOVER?.split(/[\s,]+/) ?? [
    ollama ?? '',
    ...Object.values(USUAL_URLS),
    OLDER_LLAMA_CPP,
    VLLM,
  ];
  return [...new Set(addresses.map(parseAddress).flatMap((address) => (address?.local ? address.url : [])))];
}

async function modelsAt(url: string): Promise<NamedSettings[]> {
  const [server, signal] = [{ url, model: '' }, AbortSignal.timeout(PATIENCE_MS)];
  // llama.cpp imitates Ollama's listing too, so it is told apart first.
  const isLlama = await ask(server, '/props', z.object({ build_info: z.string() }), signal);
  const tags = isLlama ? null : await ollamaModels(server, signal);
  const models = tags ?? (await servedModels(server, signal))?.map(({ id }) => id) ?? [];
  const backend = isLlama ? 'llama.cpp' : tags ? 'ollama' : 'openai';
  return models
    .filter((model) => !/embed|rerank/i.test(model))
    .map((model) => ({ ...profileSchema.parse({ backend, url, model }), name: model }));
}

export interface Found {
  /** A profile for each chat model of the servers that run here. */
  models: NamedSettings[];
  /** The answer of one that cannot yet say what it serves. Any other busy program may be no model server at all. */
  loading: Busy | undefined;
}

export async function discover(): Promise<Found> {
  const answers = await Promise.allSettled(addressesToTry(process.env).map(modelsAt));
  const failures = answers.flatMap((answer) => (answer.status === 'rejected' ? [answer.reason] : []));
  return {
    models: answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : [])),
    loading: failures.find((failure) => failure instanceof Busy && /loading/i.test(failure.answer)),
  };
}
