import { expect, test } from './support/dock.ts';

test('attaches to a headless controller, leaves it working on Quit, and takes over when it stops', async ({
  unstarted: dock,
}) => {
  const user = dock.installation;
  const row = (objective: string) => dock.page.getByRole('listitem').filter({ hasText: objective });

  try {
    expect((await user.cli(user.home.dir, 'jobs')).status).toBe(0);
    const job = await dock.runningJob();
    await dock.start();
    await dock.shell({ type: 'quit' }).catch(() => {});
    await expect.poll(() => dock.isRunning).toBe(false);
    expect(await dock.call('status', {})).toMatchObject({ host: 'headless', running: [{ id: job.id }] });

    await dock.start();
    await dock.page.getByRole('button', { name: 'Expand' }).click();
    await expect(row(job.objective)).toBeVisible();
    await dock.call('cancel', { id: job.id });
    await dock.finishedJob({ objective: 'Pushed across the socket' });
    await expect(row('Pushed across the socket')).toBeVisible();
  } finally {
    await user.stop();
  }

  const pid = await dock.app.evaluate(() => process.pid);
  await expect.poll(() => dock.call('status', {}).catch(() => null)).toMatchObject({ host: 'dock', pid });
  expect((await dock.finishedJob({ objective: 'Run by the dock' })).verification).toBe('passed');
  await expect(row('Run by the dock')).toBeVisible();
});

test('a crash of the page costs no job, and the page comes back', async ({ dock }) => {
  const job = await dock.runningJob();
  const text = await dock.app.evaluate(async ({ webContents }) => {
    const [page] = webContents.getAllWebContents();
    process.kill(page.getOSProcessId(), 'SIGKILL');
    await new Promise<void>((resolve) => page.once('did-finish-load', resolve));
    return page.executeJavaScript('understudy.call("status", {}).then(({ value }) => value.running[0].objective)');
  });
  expect(text).toBe(job.objective);
});
