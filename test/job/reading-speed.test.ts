import { expect, onTestFinished, test } from 'vitest';
import { noteReading, readingSpeedOf } from '../../main/job/reading-speed.ts';
import { Store } from '../../main/store/store.ts';
import { profileOf } from '../agent/harness.ts';
import { tempHome } from '../support/repo.ts';

const opening = { messages: [{ role: 'user', content: '' }], tools: [] };
const later = { messages: [...opening.messages, { role: 'assistant', content: '', calls: [] }], tools: [] };
const reply = (input_tokens, cached_input_tokens) => ({ text: 'a', usage: { input_tokens, cached_input_tokens } });

test.each([
  ['a whole prompt', opening, reply(1000, null), 100],
  ['the part that was not cached', later, reply(3000, 2500), 50],
  ['nothing that may have been cached', later, reply(3000, null), null],
  ['no short prompt', opening, reply(50, 0), null],
  ['no prompt that was not counted', opening, reply(null, null), null],
])('reading speed goes by %s', (_, prompt, given, speed) => {
  const store = new Store(tempHome());
  onTestFinished(() => store.db.close());
  noteReading(store, profileOf(), prompt, given, 10_000);
  expect(readingSpeedOf(store, profileOf())).toBe(speed);
  expect(readingSpeedOf(store, profileOf({ model: 'another' }))).toBeNull();
});
