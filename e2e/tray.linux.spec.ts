import { writeFiles } from '../test/support/repo.ts';
import { unprovedJob } from './scenes/work.ts';
import { expect, test } from './support/dock.ts';
import { startNotifications } from './support/notifications.ts';

test('the icon follows the work, the machine stays awake for it, and the menu acts', async ({ dock, desktop }) => {
  const icon = () => expect.poll(() => desktop.trayState());
  const isKeptAwake = () =>
    dock.app.evaluate(({ powerSaveBlocker }) => [0, 1, 2].some((id) => powerSaveBlocker.isStarted(id)));

  await icon().toBe('idle');
  await desktop.chooseFromTray(-5);
  await icon().toBe('paused');
  await desktop.chooseFromTray(-5);
  await icon().toBe('idle');

  const running = await dock.runningJob();
  await icon().toBe('working');
  expect(await isKeptAwake()).toBe(true);
  await desktop.chooseFromTray(-6);
  await icon().toBe('idle');
  expect((await dock.receipt(running.id)).execution).toBe('cancelled');
  expect(await isKeptAwake()).toBe(false);

  await dock.finishedJob({ checks: ['no-such-program'] });
  await icon().toBe('error');
  await desktop.chooseFromTray(2);
  await icon().toBe('idle');

  await dock.finishedJob();
  await icon().toBe('review');
  await desktop.chooseFromTray(3);
  await expect(dock.page.getByRole('button', { name: 'Accept and apply' })).toBeVisible();

  await dock.finishedJob(unprovedJob());
  await icon().toBe('unproved');
});

test('a notification asks for a decision, opens the job, and goes once it is decided', async ({ unstarted: dock }) => {
  await using notifications = await startNotifications(dock.installation);
  await dock.start();

  const decidedElsewhere = await dock.finishedJob();
  await expect.poll(notifications.count).toBe(1);
  await dock.call('review', { decisions: [{ id: decidedElsewhere.id, decision: 'reject' }], by: { via: 'mcp' } });
  await expect.poll(notifications.count).toBe(0);

  await dock.finishedJob({ objective: 'Keep <b>this</b> & that as text' });
  await expect.poll(notifications.count).toBe(1);
  await notifications.click();
  await expect(dock.page.getByRole('button', { name: 'Accept and apply' })).toBeVisible();
  expect(notifications.log()).toContain('Keep &lt;b>this&lt;/b> &amp; that as text');
  expect(notifications.log()).not.toContain('unproved');

  await dock.shell({ type: 'hide' });
  const { id, repo, candidate } = await dock.finishedJob(unprovedJob());
  await expect.poll(notifications.log).toContain('but unproved');

  writeFiles(repo, { 'fee.py': 'def fee(days):\n    rate = 4\n    return days * rate\n' });
  const decisions = [{ id, decision: 'accept' as const, hash: candidate?.hash, apply: true }];
  await dock.call('review', { decisions, by: { via: 'dock' } });
  await expect.poll(notifications.log).toContain('Not applied: a conflict in library');
});

test('asks before a Quit that would interrupt a job', async ({ dock, desktop }) => {
  const job = await dock.runningJob();
  const answer = async (...keys: string[]) => {
    await dock.shell({ type: 'quit' });
    await desktop.activate('Quit Understudy');
    await expect.poll(async () => (await desktop.stack())[0]).toBe('Quit Understudy');
    await desktop.press(...keys);
    await expect.poll(() => desktop.stack()).not.toContain('Quit Understudy');
  };

  await dock.shell({ type: 'resize', size: 'panel' });
  await answer('Return');
  expect((await dock.receipt(job.id)).execution).toBe('running');
  await dock.shell({ type: 'hide' });
  await answer('Tab', 'Return');
  await expect.poll(() => dock.isRunning).toBe(false);
  expect((await dock.model.requests[0].closed).aborted).toBe(true);
});
