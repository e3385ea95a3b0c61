import { expect, test } from 'vitest';
import { openUsage } from '../../main/usage/schema.ts';
import { openDesk } from './desk.ts';
import { claudeSession, counts, sumOf } from './logs.ts';

const OWN = counts(3000, 70, { cached: 2000 });
const APART = counts(1600, 800, { cached: 500, written: 100 });
const apart = {
  input_tokens: 1000,
  cache_read_input_tokens: 500,
  cache_creation_input_tokens: 100,
  output_tokens: 800,
};
const pass = { type: 'message', input_tokens: 500, cache_read_input_tokens: 1000, output_tokens: 35 };
const ADVISED = [pass, { type: 'advisor_message', model: 'opus', ...apart }, pass];

/** A reply of two blocks, so that its usage is logged twice. */
function log(iterations: unknown) {
  const session = claudeSession('S', { model: 'sonnet' });
  const lines = [session.prompt('P'), ...session.reply('m', OWN, [{ type: 'text' }, { type: 'text' }])];
  for (const { message } of lines.slice(1)) message.usage.iterations = iterations;
  return lines;
}

const outputByModel = async (desk) =>
  Object.fromEntries((await desk.ledger()).by.model.map((row) => [row.key, row.cloud.output_tokens]));

test.each([
  ['an advisor', ADVISED, { sonnet: 70, opus: 800 }],
  ['a compaction', [{ type: 'compaction', ...apart }, pass], { sonnet: 870 }],
  [
    'a model that declined',
    [
      { type: 'message', model: 'fable', ...apart },
      { ...pass, type: 'fallback_message', model: 'sonnet' },
    ],
    { sonnet: 70, fable: 800 },
  ],
])('counts the tokens of %s once, under its model', async (_who, iterations, output) => {
  using desk = openDesk();
  await desk.read({ 'a.jsonl': log(iterations), 'fork.jsonl': log(iterations) });
  expect(await desk.counts()).toEqual(sumOf([OWN, APART]));
  expect(await outputByModel(desk)).toEqual(output);
  expect(Object.keys(await desk.turns())).toEqual(['P']);
});

test.each([[[pass, { ...pass, model: 'sonnet' }]], [[null, 7]], ['damaged']])(
  'adds nothing for %j',
  async (iterations) => {
    using desk = openDesk();
    await desk.read({ 'a.jsonl': log(iterations) });
    expect(await desk.counts()).toEqual(OWN);
  },
);

test('finds the advisor in a log that version 1 of the ledger had read to its end', async () => {
  using before = openDesk();
  await before.read({ 'a.jsonl': log(ADVISED) });
  const db = openUsage(before.home);
  db.sql("DELETE FROM responses WHERE id != 'm'").run();
  expect(await before.read()).toMatchObject({ changed: 0 });
  expect(await before.counts()).toEqual(OWN);
  db.sql('PRAGMA user_version = 1').run();
  db.close();

  using after = openDesk(before.home);
  expect(await after.counts()).toEqual(OWN);
  await after.call('importLogs', { path: before.folder });
  expect(await after.counts()).toEqual(sumOf([OWN, APART]));
});
