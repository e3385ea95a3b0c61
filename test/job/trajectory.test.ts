import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { storedAs } from '../../main/job/trajectory.ts';
import { Store } from '../../main/store/store.ts';
import { by, startRig } from '../controller/rig.ts';
import { block, FIX, FIXED_LINE, WRONG_FIX } from '../support/example.ts';

/** Each prompt whole again. */
function rebuilt(stored) {
  let last = { messages: [], tools: [] };
  return stored.map(({ kept, messages, tools }) => {
    const start = last.messages[kept.messages]?.content.concat('\n').slice(0, kept.characters) ?? '';
    const rest = messages.map((message, at) => (at ? message : { ...message, content: start + message.content }));
    last = { messages: [...last.messages.slice(0, kept.messages), ...rest], tools: tools ?? last.tools };
    return last;
  });
}

const said = ({ messages }) => messages.map(({ role, content }) => ({ role, content }));

test('nothing of a prompt is lost by storing only what it adds', () => {
  const content = fc.string({ unit: fc.constantFrom('a', '\n', '😀'), maxLength: 4 });
  const messages = fc.array(
    fc.record({ role: fc.constantFrom('user', 'system'), content }, { noNullPrototype: true }),
    {
      maxLength: 3,
    },
  );
  const prompts = fc.array(fc.record({ messages, tools: fc.constantFrom([], [{ name: 'finish' }]) }));
  const property = fc.property(prompts, (all) => {
    expect(rebuilt(all.map((prompt, at) => storedAs(at + 1, prompt, all[at - 1])))).toEqual(all);
  });
  return fc.assert(property, { seed: 13, numRuns: 500 });
});

test.each([
  ['blocks', [WRONG_FIX, block('clock.py', '        return None', `        ${FIXED_LINE}`)]],
  ['functions', [WRONG_FIX, FIX]],
])('keeps what the model was sent as %s, with the code in it once', async (edit_form, replies) => {
  const { run, call, model } = await startRig(replies, { profile: { edit_form } });
  const stored = await call('prompts', await run());
  expect(rebuilt(stored).map(said)).toEqual(model.requests.map(({ body }) => said(body)));
  expect(stored.map((prompt) => JSON.stringify(prompt).includes('from datetime import'))).toEqual([true, false]);
});

test('prompts go with their job', async () => {
  const { run, call, restart, user } = await startRig([FIX]);
  const [kept, gone] = [await run(), await run()];
  await call('delete', { ids: [gone.id], by });
  await restart(() => {
    const { prompts, db } = new Store(user.home);
    expect([prompts.of(kept.id).length, prompts.of(gone.id).length]).toEqual([1, 0]);
    db.close();
  });
});
