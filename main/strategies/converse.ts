import { runAttempt } from '../agent/index.ts';
import { onMaskedView } from './masking.ts';
import { samplerFor } from './sample.ts';
import type { Setup, Strategy } from './strategy.ts';

/** One attempt in which our own loop drives the model. */
export function converse({ habits, shellSite }: Setup): Strategy {
  return async function* (stage, start) {
    const outcome = await stage.attempt(start, (attempt) =>
      onMaskedView(attempt, shellSite, (masked) => runAttempt(masked, habits, samplerFor)),
    );
    if (outcome.done) yield outcome;
  };
}
