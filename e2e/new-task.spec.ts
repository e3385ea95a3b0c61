import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CHECK, exampleRepo, FIXED_LINE, OBJECTIVE } from '../test/support/example.ts';
import { tempFolder } from '../test/support/repo.ts';
import { JobPage } from './pages/job.ts';
import { JobsPage } from './pages/jobs.ts';
import { ReviewPage } from './pages/review.ts';
import { openJobs } from './pages/strip.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/dock.ts';

test('a dropped repository, one line and the suggested check make a job, with a model of its own', async ({ dock }) => {
  const jobs = await openJobs(dock);
  await jobs.press('Models');
  await jobs.choose('scripted');
  await expect.poll(async () => (await dock.call('models', {})).selected).toBe('scripted');

  const form = await jobs.newTask();
  await form.field('Objective').fill(OBJECTIVE);
  await form.drop(tempFolder());
  await expect(form.alert).toContainText(/git repository/);
  await form.drop(exampleRepo());
  await expect(form.field('Check')).toHaveValue(/python3 -m (unittest|pytest)/);
  await expect(form.field('Objective')).toHaveValue(OBJECTIVE);

  await form.chooseModel('other');
  const review = await form.submitAndReview();
  await expect(review.diff).toContainText(FIXED_LINE);
  await expect(await review.details()).toContainText(/NameotherWhynamed by the task/);
});

test('a task with a mistyped check comes back to be edited, and the check stays with its repository', async ({
  dock,
}) => {
  test.slow();
  const repo = exampleRepo();
  symlinkSync(repo, join(dock.installation.env.HOME, 'app'));
  const jobs = await openJobs(dock);
  const job = new JobPage(dock.page);
  const form = await jobs.newTask();
  await form.field('Repository').fill('~');
  await form.field('Objective').fill(OBJECTIVE);
  await expect(form.alert).toContainText('name a repository under “Repository”');
  await form.field('Repository').fill('~/app');
  await form.field('Check').fill('pytset -q');
  await expect(form.field('Repository')).toHaveValue(repo);
  await form.press('Submit');
  await expect(job.alert).toContainText('pytset');

  await jobs.newTask();
  await expect(form.field('Objective')).toHaveValue(OBJECTIVE);
  await expect(form.field('Check')).toHaveValue('pytset -q');
  await form.drop(exampleRepo());
  await expect(form.field('Check')).toHaveValue(/^python3 -m/);
  await expect(form.field('Objective')).toHaveValue(OBJECTIVE);

  await jobs.comeBack();
  await jobs.open(OBJECTIVE);
  await job.press('Edit and resubmit');
  await expect(form.field('Repository')).toHaveValue(repo);
  await form.field('Check').fill(CHECK);
  await form.press('Add a check');
  await dock.page.keyboard.insertText('python3 -c "import clock"');
  await form.field('Files that may change').fill('clock.py');
  await expectAccessible(dock.page, 'edit');
  const review = await form.submitAndReview();
  expect((await dock.call('job', { id: await review.id() })).contract.task).toMatchObject({
    objective: OBJECTIVE,
    checks: [CHECK.split(' '), ['python3', '-c', 'import clock']],
    write: ['clock.py'],
  });

  await jobs.newTask();
  await expect(form.field('Objective')).toBeEmpty();
  await expect(form.field('Check 2')).toHaveValue('python3 -c "import clock"');
  await form.drop(exampleRepo());
  await expect(form.field('Check 2')).toBeHidden();
});

test('a task may name an outside executor', async ({ dock }) => {
  await dock.call('pause', { paused: true });
  const jobs = await openJobs(dock);
  const form = await jobs.newTask();
  await form.field('Objective').fill(OBJECTIVE);
  await form.drop(exampleRepo());
  await expect(form.field('Check')).not.toBeEmpty();
  await form.chooseExecutor('OpenCode');
  await form.press('Submit');
  await expect(await new JobPage(dock.page).details()).toContainText(/ExecutorOpenCode.*40 requests/);
});

test('the selection chooses the model of later jobs only', async ({ dock }) => {
  await dock.call('pause', { paused: true });
  await dock.submit({ objective: 'Submitted before' });
  const jobs = await openJobs(dock);
  await jobs.press('Models');
  await jobs.choose('other');
  await expect(dock.page.getByRole('radio', { name: 'other' })).toBeChecked();
  await dock.submit({ objective: 'Submitted after' });

  await jobs.press('Jobs');
  await expect(await (await jobs.open('Submitted before')).details()).toContainText(
    /NamescriptedWhyyour default_model/,
  );
  await jobs.comeBack();
  await expect(await (await jobs.open('Submitted after')).details()).toContainText(/NameotherWhyyour selection/);
});

test.describe('on the first run', () => {
  test.use({ firstRun: true });

  test('says what was found, lists a job from elsewhere, and runs the example', async ({ dock }) => {
    await dock.shell({ type: 'resize', size: 'panel' });
    const jobs = new JobsPage(dock.page);
    for (const topic of ['Model', 'Sandbox', 'GPU']) await expect(jobs.region('What was found')).toContainText(topic);

    await dock.finishedJob({ objective: 'From the terminal' });
    await expect(jobs.rows).toHaveText([/From the terminal/]);
    await jobs.press('See what was found');
    await jobs.press('Run the example');
    const review = await new ReviewPage(dock.page).shown();
    await expect(review.diff).toContainText(FIXED_LINE);
    expect(await dock.shell()).toMatchObject({ firstRun: false });
  });
});
