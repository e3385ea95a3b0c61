import { writeFiles } from '../test/support/repo.ts';
import { codexThread, counts, jsonl } from '../test/usage/logs.ts';
import { View } from './pages/view.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/dock.ts';

const DAY_MS = 86_400_000;

/** Three weeks of other work; then, today, one turn that delegates and one that does the same task alone. */
function rollout() {
  const thread = codexThread('thread', { at: Date.now() - 21 * DAY_MS, cwd: '/work/<b>shop' });
  const earlier = Array.from({ length: 21 }, (_, day) => [
    thread.turn(`day-${day}`),
    thread.response(`r${day}`, counts(4000 * (day % 7), 1000)),
    thread.wait(DAY_MS - 1000),
  ]);
  const delegating = [
    thread.turn('delegating'),
    thread.response('a', counts(11_000, 1000)),
    thread.mcp('c1', 'delegate'),
  ];
  return jsonl([
    thread.start(),
    ...earlier,
    ...delegating,
    thread.turn('alone'),
    thread.response('b', counts(8000, 500)),
  ]);
}

test('from agreeing to the logs, through a loss shown as a loss, to forgetting them', async ({ dock }) => {
  test.slow();
  const { page } = dock;
  const view = new View(page);
  const { id, candidate } = await dock.finishedJob();
  const decisions = [{ id, decision: 'accept', hash: candidate.hash }];
  await dock.call('review', { decisions, by: { via: 'mcp', call: 'c1' } });
  writeFiles(dock.installation.env.CODEX_HOME, { 'sessions/rollout.jsonl': rollout() });
  const cloudInput = page.getByRole('row', { name: 'Tokens in' }).getByRole('cell').last();

  await view.press('Expand');
  await view.press('Usage');
  await expect(cloudInput).toHaveText('–');
  await expect(view.content).toContainText('Savings not established');
  await expectAccessible(page, 'offer');

  await view.press('Read these logs');
  await expect(cloudInput).toHaveText('271,000');
  await expect(page.getByRole('img', { name: /^Cloud tokens over time/ })).toBeVisible();
  await expect(view.content).toContainText('Cloud tokens per accepted job 12,000');
  await expectAccessible(page, 'ledger');
  await page.getByRole('radio', { name: 'Account' }).focus();
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('row', { name: '<b>shop' })).toContainText('282K');

  await view.press('Record a cloud-only run…');
  await page.getByRole('combobox', { name: 'Job' }).selectOption(id);
  await expect(page.getByRole('dialog')).toContainText('This must pass: python3');
  await page.getByRole('checkbox', { name: '8.5K tokens' }).check();
  await expectAccessible(page, 'record');
  await view.press('Record');
  await expect(view.content).toContainText('Savings -3,500 tokens: delegating cost more');
  await view.button('Stop reading').scrollIntoViewIfNeeded();
  await expectAccessible(page, 'balance');

  await view.press('Bind turns…');
  await view.press('Unbind turn alone');
  await expect(view.content).toContainText('Savings not established');
  await page.keyboard.press('Escape');
  await view.press('Stop reading');
  await expect(view.button('Read these logs')).toBeVisible();
  await expect(cloudInput).toHaveText('271,000');
  await view.press('Forget…');
  await view.press('Forget it all');
  await expect(cloudInput).toHaveText('–');

  await view.press('New task');
  await expect(view.content).toContainText('scripted: 1 of 1 job verified');
  await expectAccessible(page, 'forecast');
  await page.getByRole('combobox', { name: 'Model' }).selectOption('other');
  await expect(view.content).toContainText('No forecast: other has no history');
});
