import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exampleRepo, FIXED_LINE, OBJECTIVE, STALL } from '../test/support/example.ts';
import { git } from '../test/support/repo.ts';
import { openJobs } from './pages/strip.ts';
import { awkwardJob, largeJob, MARKUP, unprovedJob } from './scenes/work.ts';
import { expect, test } from './support/dock.ts';

const clockOf = ({ repo }: { repo: string }) => readFileSync(join(repo, 'clock.py'), 'utf8');

test('shows the diff with its evidence, accepts and applies, undoes, and applies again', async ({ dock }) => {
  const job = await dock.finishedJob();
  const original = clockOf(job);
  const review = await (await openJobs(dock)).review(OBJECTIVE);

  await expect(review.diff).toContainText(FIXED_LINE);
  await expect(review.diff.locator('.changed')).toContainText(['replace']);
  await expect(review.diff.locator('[data-syntax=keyword]').first()).toBeVisible();
  for (const point of ['Failed before', 'Passed after', '2 of 2 fresh runs', 'Protected files intact', 'no network']) {
    await expect(review.evidence).toContainText(point);
  }

  await review.press('Accept and apply');
  await expect(review.standing).toHaveText('Applied');
  expect(clockOf(job)).toContain(FIXED_LINE);

  await review.press('Undo');
  await expect(review.standing).toHaveText('Undone');
  expect(clockOf(job)).toBe(original);

  await review.press('Apply');
  await expect(review.standing).toHaveText('Applied');
  expect(clockOf(job)).toContain(FIXED_LINE);
});

test('accepts without applying, and explains a conflict with newer edits', async ({ dock }) => {
  const job = await dock.finishedJob();
  const review = await (await openJobs(dock)).review(OBJECTIVE);
  await review.press('Accept only');
  await expect(review.standing).toHaveText('Accepted');
  expect(clockOf(job)).not.toContain(FIXED_LINE);

  const newer = clockOf(job).replace('        return moment\n', '        return None\n');
  writeFileSync(join(job.repo, 'clock.py'), newer);
  await review.press('Apply');
  await expect(review.standing).toHaveText('Conflict');
  await expect(review.alert).toContainText('clock.py');
  expect(clockOf(job)).toBe(newer);
});

test('rejects with one click or with a reason, and sends back with a note', async ({ dock }) => {
  const [plain, reasoned, noted] = await Promise.all(
    ['First try', 'Second try', 'Third try'].map((objective) => dock.finishedJob({ objective })),
  );
  const jobs = await openJobs(dock);

  const review = await jobs.review(plain.objective);
  await review.press('Reject');
  await expect(review.standing).toHaveText('Rejected');
  await jobs.comeBack();

  await jobs.review(reasoned.objective);
  await review.note.fill('Too clever');
  await review.press('Reject');
  await expect
    .poll(() => dock.receipt(reasoned.id))
    .toMatchObject({ review: 'rejected', decision: { note: 'Too clever' } });

  await review.press('Next to review');
  await expect(review.content).toContainText(noted.objective);
  await review.press('Send back');
  await expect(review.note).toBeFocused();
  dock.teach('Add a comment on why', STALL);
  await dock.page.keyboard.type('Add a comment on why');
  await review.press('Send back');
  await expect.poll(() => review.id()).not.toBe(noted.id);
  const revision = await review.id();
  await expect.poll(() => dock.model.requests.at(-1)?.prompt).toContain('Add a comment on why');

  await review.content.getByRole('link', { name: noted.id }).click();
  await expect(review.content.getByRole('link', { name: revision })).toBeVisible();
  await review.press('Accept only');
  await expect(review.standing).toHaveText('Accepted');
  await expect.poll(() => dock.receipt(revision)).toMatchObject({ execution: 'cancelled' });
  expect([plain, reasoned, noted].map(clockOf).join()).not.toContain(FIXED_LINE);
});

test('asks before it writes on another branch, and says when there is nothing to undo', async ({ dock }) => {
  const job = await dock.finishedJob();
  git(job.repo, 'switch', '--quiet', '--create', 'next');
  const review = await (await openJobs(dock)).review(OBJECTIVE);
  const question = dock.page.getByRole('dialog');

  await review.press('Accept and apply');
  await expect(question).toContainText('on branch next');
  await review.press('Not now');
  await expect(review.standing).toHaveText('Accepted');
  expect(clockOf(job)).not.toContain(FIXED_LINE);
  await review.press('Apply');
  await review.press('Go ahead anyway');
  await expect(review.content).toContainText(/1 file changed in .*, on branch next/);

  git(job.repo, 'checkout', '.');
  await review.press('Undo');
  await expect(question).toContainText('is not in');
  await review.press('Not now');
  await expect(review.standing).toHaveText('Applied');
  await review.press('Apply');
  await expect.poll(() => clockOf(job)).toContain(FIXED_LINE);
});

test('an unproved job says so, with its changed expectation, and shows nothing as proved', async ({ dock }) => {
  const job = await dock.finishedJob(unprovedJob());
  const jobs = await openJobs(dock);
  await expect(jobs.row(job.objective)).toContainText('Unproved');
  const review = await jobs.review(job.objective);
  await expect(review.region('Read first')).toContainText(/^1 changed expectation.*test_five_days.*Unproved/);
  await expect(review.evidence).toContainText(/Already failing.*test_vat/);
  await review.press('Accept and apply');
  await expect(review.standing).toHaveText('Applied, unproved');
  await expect(review.content.locator('svg.tone-good')).toHaveCount(0);
});

test('a new task may change what the tests expect', async ({ dock }) => {
  const { objective, reply, repo } = unprovedJob();
  dock.teach(objective, reply);
  const form = await (await openJobs(dock)).newTask();
  await form.field('Repository').fill(repo);
  await form.field('Objective').fill(objective);
  await dock.page.getByRole('checkbox', { name: 'Existing tests may change' }).check();
  const review = await form.submitAndReview();
  await expect(review.standing).toHaveText('Ready to review');
  await expect(review.region('Read first')).toContainText('test_five_days');
});

test('takes a rejection back', async ({ dock }) => {
  await dock.finishedJob();
  const review = await (await openJobs(dock)).review(OBJECTIVE);
  await review.press('Reject');
  await review.press('Reopen');
  await review.press('Accept and apply');
  await expect(review.standing).toHaveText('Applied');
});

test('accepts an answer, and shows why a task was handed back', async ({ dock }) => {
  const answer = `In clock.py. ${MARKUP}`;
  const job = await dock.finishedJob({
    objective: 'Where is it parsed?',
    lane: 'advisory',
    checks: undefined,
    reply: answer,
  });
  const repo = exampleRepo({ '.understudy.toml': 'risky = ["clock.py"]' });
  const risky = await dock.finishedJob({ repo, write: ['clock.py'] });
  const jobs = await openJobs(dock);

  const review = await jobs.review(job.objective);
  await expect(review.region('Answer')).toContainText(answer);
  await expect(review.button('Accept and apply')).toBeHidden();
  await review.press('Accept only');
  await expect(review.standing).toHaveText('Accepted');
  await jobs.comeBack();

  const handedBack = await jobs.open(OBJECTIVE);
  await expect(handedBack.standing).toHaveText('Handed back');
  await expect(handedBack.timeline).toContainText(risky.reason?.message ?? 'a reason');
});

test('text stays text, and invisible characters are shown', async ({ dock }) => {
  await dock.finishedJob(awkwardJob());
  const jobs = await openJobs(dock);
  const markup = dock.page.locator('img, b');
  await expect(jobs.row(MARKUP)).toBeVisible();
  await expect(markup).toHaveCount(0);

  const review = await jobs.review(MARKUP);
  for (const layout of ['unified', 'side by side']) {
    await expect(review.diff, layout).toContainText(`# ${MARKUP}`);
    await expect(review.diff.getByRole('mark'), layout).toHaveText(['⟨U+202E⟩', '⟨U+200B⟩', '\u00a0']);
    expect(await review.diff.evaluate((diff) => diff.scrollWidth - diff.clientWidth), layout).toBe(0);
    await expect(markup).toHaveCount(0);
    await review.press('Side by side');
  }

  await review.choose('Timeline');
  await review.unfold('The model replied');
  await expect(review.timeline).toContainText(MARKUP);
  await expect(markup).toHaveCount(0);
  await expect(dock.page).toHaveTitle('Understudy');
});

test('draws only a part of a long diff, and reaches every file and the last line', async ({ dock }) => {
  const large = largeJob(1000);
  await dock.finishedJob(large);
  const jobs = await openJobs(dock);
  const review = await jobs.review(large.objective);
  await review.showFile('table.py');
  await expect(review.diff.getByText('table.py', { exact: true })).toBeInViewport();
  expect(await review.diff.locator('.diff-line').count()).toBeLessThan(100);

  await review.diff.press('End');
  await expect(review.diff.getByText('r499 = f(1500)')).toBeInViewport();
});
