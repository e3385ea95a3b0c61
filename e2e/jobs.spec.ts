import { FIX, OBJECTIVE } from '../test/support/example.ts';
import { openJobs, Strip } from './pages/strip.ts';
import { storeHistory } from './scenes/history.ts';
import { hopelessJob } from './scenes/work.ts';
import { expect, test } from './support/dock.ts';

test('shows tokens on the row and in the counters, a dash when unknown, and the memory in use', async ({ dock }) => {
  await dock.finishedJob({ reply: { text: FIX, usage: { input: 1812, output: 96 } } });
  await dock.finishedJob({ objective: 'Uncounted', reply: { text: FIX, usage: null } });
  await expect(new Strip(dock.page).button('2 to review')).toBeVisible();

  const jobs = await openJobs(dock);
  await expect(jobs.row(OBJECTIVE)).toContainText('1,812 in · 96 out');
  await expect(jobs.row('Uncounted')).toContainText('– in · – out');
  await expect(jobs.content).toContainText('Today: 1,812 in · 96 out');

  await jobs.press('Machine');
  await expect(dock.page.getByRole('row', { name: 'Tokens in' }).getByRole('cell')).toHaveText(['1,812', '1,812']);
  await expect(jobs.content).toContainText('Not counted: the tokens of 1 request');
  await expect(jobs.region('RAM')).toContainText(/\d [MG]iB of [\d.]+ GiB/);
});

test('follows a running job and cancels it from the strip, the list and its page', async ({ dock }) => {
  const strip = new Strip(dock.page);
  const cancels = async (id: string) => {
    await strip.press('Cancel job');
    await expect.poll(() => dock.receipt(id)).toMatchObject({ execution: 'cancelled' });
    await expect(strip.button('Cancel job')).toBeHidden();
  };

  const first = await dock.runningJob({ objective: 'From the strip' });
  await expect(strip.content).toContainText(first.objective);
  await expect(strip.content).toContainText('tok/s');
  await expect(dock.page.getByRole('timer')).toHaveText(/^\d+:\d\d$/);
  await cancels(first.id);

  const jobs = await strip.expand();
  await cancels((await dock.runningJob({ objective: 'From the list' })).id);
  await expect(jobs.row('From the list')).toContainText('Cancelled');

  const third = await dock.runningJob({ objective: 'From the page' });
  const page = await jobs.open(third.objective);
  await expect(page.timeline).toContainText('Baseline checks failed');
  await expect(page.timeline).toContainText('The timestamp has no offset');
  await cancels(third.id);
  await expect(page.standing).toHaveText('Cancelled');
});

test('explains a failure, holds a retry with another model while paused, and runs it on resume', async ({
  dock,
  replies,
}) => {
  const failed = await dock.finishedJob(hopelessJob());
  const { message = 'a cause', remedy = 'a remedy' } = failed.reason ?? {};
  const jobs = await openJobs(dock);
  await expect(jobs.row(failed.objective)).toContainText(message.replaceAll('`', ''));

  const page = await jobs.open(failed.objective);
  await expect(page.alert).toContainText(remedy.replaceAll('`', ''));
  await expect(page.alert).toContainText('To blame: the model');
  await page.unfold('Checks after the edit failed');
  await expect(page.timeline).toContainText('Traceback');
  await expect(page.timeline).not.toContainText('Task: ');
  await page.unfold('Request 1');
  await expect(page.timeline).toContainText(`Task: ${failed.objective}`);

  replies.clear();
  await page.press('Pause queue');
  await page.button('Resume queue').waitFor();
  await page.retryWith('other');
  await expect.poll(() => page.id()).not.toBe(failed.id);
  expect(await dock.receipt(await page.id())).toMatchObject({ execution: 'queued', model: { name: 'other' } });
  await page.press('Resume queue');
  await expect(page.button('Accept and apply')).toBeVisible();
});

test('pages through a thousand jobs, filters and searches them, and comes back to the same place', async ({ dock }) => {
  storeHistory(dock, (await dock.finishedJob()).id, 1000);
  const jobs = await openJobs(dock);
  await expect(jobs.content).toContainText('1,001 jobs');
  await expect(jobs.rows.first()).toContainText(OBJECTIVE);
  expect(await jobs.rows.count()).toBeLessThan(30);

  await dock.page.keyboard.press('ArrowDown');
  await dock.page.keyboard.press('End');
  const oldest = jobs.row('Old job 1.').getByRole('link');
  await expect(oldest).toBeFocused();
  await jobs.review('Old job 1.');
  await jobs.comeBack();
  await expect(oldest).toBeFocused();
  await expect(oldest).toBeInViewport();

  await jobs.search('job 777.');
  await expect(jobs.rows).toHaveText([/Old job 777\./]);
  await jobs.choose('Needs you');
  await expect(jobs.content).toContainText('No job matches');
  await jobs.search('');
  await expect(jobs.rows).toHaveText([new RegExp(OBJECTIVE)]);
});

test('runs no timer and no animation once nothing is happening', async ({ dock }) => {
  const { page } = dock;
  await page.evaluate(() => {
    const [timers, start, stop] = [new Set(), window.setInterval, window.clearInterval];
    Object.assign(window, {
      timers,
      setInterval: (...args: Parameters<typeof start>) => [...timers.add(start(...args))].at(-1),
      clearInterval: (id: number) => timers.delete(id) && stop(id),
    });
  });
  const moving = () => page.evaluate('timers.size + document.getAnimations().length');

  const { id } = await dock.runningJob();
  await expect.poll(moving).toBe(1);
  await dock.call('cancel', { id });
  await expect.poll(moving).toBe(0);

  const jobs = await openJobs(dock);
  await jobs.press('Machine');
  await expect.poll(moving).toBeGreaterThan(0);
  await dock.shell({ type: 'hide' });
  await expect.poll(moving).toBe(0);
});
