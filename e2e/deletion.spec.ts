import { JobPage } from './pages/job.ts';
import { openJobs } from './pages/strip.ts';
import { expect, test } from './support/dock.ts';

test('deletes a job from its details, once the user has said so', async ({ dock }) => {
  await dock.finishedJob({ objective: 'To keep' });
  await dock.finishedJob({ objective: 'To delete' });
  const jobs = await openJobs(dock);
  await jobs.row('To delete').click();
  const page = new JobPage(dock.page);
  await page.details();
  await page.press('Delete job');
  await page.press('Keep it');
  await page.press('Delete job');
  await expect(dock.page.getByRole('dialog')).toContainText('erased for good');
  await page.press('Delete for good');
  await expect(jobs.row('To keep')).toBeVisible();
  await expect(jobs.row('To delete')).toBeHidden();
});
