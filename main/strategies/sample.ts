// A model that is shown its own wrong answer tends to write it again. A fresh try is likelier to differ.
import type { EditForm, Profile } from '../../shared/models.ts';
import { type Attempt, endsOnGreen } from '../agent/attempt.ts';
import type { Excerpt } from '../agent/excerpt.ts';
import type { Sampler } from '../agent/exchange.ts';
import { askForFix, END_OF_CODE } from '../agent/instructions.ts';
import { resampled } from '../models/profile.ts';
import { mayTryAgain, type Strategy } from './strategy.ts';

/** Up to `count` attempts from the same start, each with another seed. */
export function sample(once: Strategy, count: number, profile: Profile): Strategy {
  return async function* (stage, start) {
    yield* once(stage, start);
    for (let number = 2; number <= count && mayTryAgain(stage); number++) {
      stage.emit({ type: 'note', message: `Sample ${number} of ${count} starts afresh.` });
      yield* once(stage, { ...start, profile: resampled(profile, number) });
    }
  };
}

/**
 * A small model's fix is sampled within an attempt too, one request a sample. That costs no reading, since the server
 * still holds the prompt.
 */
export async function samplerFor(attempt: Attempt, form: EditForm, shown: Excerpt[]): Promise<Sampler | null> {
  if (form !== 'functions' || !endsOnGreen(attempt)) return null;
  const refusals = await Promise.all(shown.map(({ path }) => attempt.judge.scope.refusal(path)));
  // One file needs one code block, and what follows that is talk.
  let stop = refusals.filter((refusal) => !refusal).length === 1 ? END_OF_CODE : undefined;
  return {
    stop: () => stop,
    opening: (prompt, number) => ({
      ...prompt,
      messages: prompt.messages.map((message) =>
        message.role === 'user' ? { ...message, content: `${message.content}\n${askForFix(number)}` } : message,
      ),
    }),
    heard({ reasoning, text }) {
      // A thought may hold code blocks too.
      if (reasoning || text.includes('<think')) stop = undefined;
    },
  };
}
