import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { block, CHECK, FIX, FIXED_LINE, OBJECTIVE, STALL } from '../test/support/example.ts';
import { git, tempFolder, writeFiles } from '../test/support/repo.ts';
import { openJobs } from './pages/strip.ts';
import { finishedTidyJob } from './scenes/tidy.ts';
import { hopelessJob, MARKUP } from './scenes/work.ts';
import { expectAccessible } from './support/axe.ts';
import { configFor, expect, test } from './support/dock.ts';

test('a real change is read, commented on, sent back, cut down and committed', async ({ dock }) => {
  const { page, model } = dock;
  const { keyboard } = page;
  const job = await finishedTidyJob(dock);
  const review = await (await openJobs(dock)).review(job.objective);
  const { diff } = review;
  const line = (text: string) => diff.locator('.diff-line').filter({ hasText: text });

  await test.step('a rename is one file, and a hunk names its function', async () => {
    await expect(review.standing).toHaveText('Unproved');
    await expect(review.evidence.getByRole('radio')).toHaveCount(2);
    await expect(diff).toContainText(
      /billing\/util.py →.*billing\/labels.py.*renamed.*Odds and ends.*Words for receipts/,
    );
    await expect(diff).not.toContainText('def plural');
    await review.showFile('receipt.py');
    await expect(diff.locator('.diff-gap', { hasText: 'def format_amount(' })).toBeVisible();
  });

  await test.step('it leads with behaviour, and says a side effect twice', async () => {
    const effect = review.region('Behaviour').getByRole('row', { name: 'Not asked for' }).first();
    await expect(effect).toContainText(/format_amount\(.*1205.*12\.05 EUR.*12\.5 EUR/);
    await effect.getByRole('link').click();
    await expect(diff.locator('.diff-flag', { hasText: '12.5 EUR' })).toBeInViewport();
    await expect(review.evidence).not.toContainText('12.5 EUR');
    await expect(diff.locator('.unexecuted')).toContainText(['return "free"']);
    await expect(review.region('Behaviour')).toContainText('No test runs 1 changed line');
  });

  await test.step('gaps open, up to the whole file, and can be searched', async () => {
    await keyboard.press('ControlOrMeta+f');
    await keyboard.type('ZONE-4');
    await expect(review.content).toContainText('Not found');
    await review.press('Show lines 37 to 56 of file 2');
    await expect(review.content).toContainText('1 of 9');
    await review.showFile('receipt.py');
    await review.press('Whole file 2');
    await expect(review.content).toContainText('1 of 10');
    await page.getByRole('searchbox').press('Shift+Enter');
    await expect(diff.locator('.at-match')).toContainText('"zone-48": 1475');
    await expect(diff.locator('.at-match .found')).toBeInViewport();
    await page.getByRole('searchbox').fill('');
  });

  await test.step('the diff keeps its place', async () => {
    const place = async () => (await line('zone-48').boundingBox())?.y;
    const before = await place();
    await review.choose('Timeline');
    await review.choose('Changes');
    await expect.poll(place).toBe(before);
    await review.press('Side by side');
    await expect(line('zone-48').first()).toBeInViewport();
    await review.press('Side by side');
  });

  await test.step('the editor gets the file and the line', async () => {
    const folder = tempFolder();
    writeFiles(folder, { editor: { executable: `#!/bin/sh\necho "$@" > ${folder}/opened\n` } });
    dock.installation.configure(`editor = "${folder}/editor {file}:{line}"\n${configFor(model)}`);
    await keyboard.press('o');
    const opened = () => existsSync(join(folder, 'opened')) && readFileSync(join(folder, 'opened'), 'utf8');
    await expect.poll(opened).toBe(`${job.repo}/billing/receipt.py:60\n`);
  });

  await test.step('a comment goes back with the note', async () => {
    await diff.press('End');
    await expect(line('def line_for')).toBeInViewport();
    await keyboard.press('l');
    await keyboard.press('ArrowDown');
    await keyboard.press('ArrowDown');
    await keyboard.press('Enter');
    await keyboard.type('Say "no charge" here');
    await expect(review.evidence).toContainText('1 comment to send');
    await expectAccessible(page, 'review');

    const revise = block('billing/receipt.py', '        return "free"', '        return "no charge"');
    dock.teach('Nearly there', `${revise}Reworded.\nDONE`);
    dock.teach('Reworded.', 'DONE');
    await review.note.fill('Nearly there');
    await expect(review.content.getByText('Enter sends')).toBeVisible();
    await keyboard.press('Enter');
    await expect(review.content).toContainText('Revises');
    await review.shown();
    expect(model.requests.at(-1)?.prompt).toContain('billing/receipt.py:61\n> return "free"\nSay "no charge" here');
  });

  await test.step('what changed since the last review', async () => {
    await review.choose('Since the last review');
    await expect(diff.locator('.removed, .added')).toContainText(['return "free"', 'return "no charge"']);
    await expect(diff.locator('.removed, .added')).toHaveCount(2);
    await review.choose('All changes');
  });

  await test.step('what is left out is gone once the rest is proved', async () => {
    await review.press('Leave out file 1');
    await expect(review.button('Accept and apply')).toBeHidden();
    await review.press('Prove the rest');
    await expect(review.alert).toContainText('The rest does not hold');
    await review.press('Dismiss');
    await review.press('Keep everything');

    await review.showFile('receipt.py');
    await review.press('Leave out hunk 2 of file 2');
    await expectAccessible(page, 'leave-out');
    await review.press('Prove the rest');
    await review.choose('Left out');
    await expect(diff).toContainText('no charge');
    await expect(review.button('Bring back the whole patch')).toBeVisible();
    await review.choose('All changes');
    await expect(review.region('Behaviour')).not.toContainText('Not asked for');
  });

  await test.step('Accept and commit', async () => {
    git(job.repo, 'config', 'user.name', 'Ada');
    git(job.repo, 'config', 'user.email', 'ada@example.com');
    await review.press('Accept and commit');
    await expect(review.content).toContainText('on branch main: Rename util.py');
    expect(git(job.repo, 'status', '--short')).toBe('');
    expect(git(job.repo, 'show', 'HEAD:billing/receipt.py')).toMatch(/billing\.labels.*cents \/ 100:\.2f/s);
  });
});

test('an answer is followed up, and a job is decided on anew or retried', async ({ dock }) => {
  const { page, app, model } = dock;
  const jobs = await openJobs(dock);

  await test.step('an answer is Markdown that cannot act, and takes a follow-up question', async () => {
    const code = 'parse_timestamp("2026-01-01T12:00")';
    const reply = `## In clock.py\n\n- It is **parsed** in \`parse_timestamp\`.\n- See [the docs](https://example.com). ${MARKUP}\n\n\`\`\`py\n${code}\n\`\`\`\n\n| Input | Result |\n|---|---|\n| Naive | As it is |`;
    await dock.finishedJob({ objective: 'Where is it parsed?', lane: 'advisory', checks: undefined, reply });
    const review = await jobs.review('Where is it parsed?');
    const answer = review.region('Answer');
    await expect(answer.getByRole('heading')).toHaveText('In clock.py');
    await expect(answer.locator('strong')).toHaveText('parsed');
    await expect(answer.locator('a, img, b')).toHaveCount(0);
    const copied = () => app.evaluate(({ clipboard }) => clipboard.readText());
    await review.press('Copy code block 1 of the answer');
    await expect.poll(copied).toBe(code);
    await review.press('Copy the answer');
    await expect.poll(copied).toBe(reply);
    await expectAccessible(page, 'answer');

    dock.teach('Who calls it?', 'Only its tests.');
    await review.note.fill('Who calls it?');
    await review.note.press('Enter');
    await expect(answer).toContainText(/Where is it parsed\?.*Who calls it\?.*Only its tests/s);
    await jobs.comeBack();
  });

  await test.step('a command is in the timeline, and Reject is still there after Accept only', async () => {
    dock.teach(OBJECTIVE, 'RUN grep -n "return moment" clock.py');
    dock.teach('8:        return moment', FIX);
    await dock.finishedJob();
    const review = await jobs.review(OBJECTIVE);
    await expect(review.diff).toContainText(FIXED_LINE);
    await review.choose('Timeline');
    await review.unfold('Ran a command');
    await expect(review.timeline).toContainText('8:        return moment');
    await expectAccessible(page, 'command');
    await review.choose('Changes');
    await review.press('Accept only');
    await expect(review.standing).toHaveText('Accepted');
    await review.press('Reject');
    await expect(review.standing).toHaveText('Rejected');
    await jobs.comeBack();
  });

  await test.step('Retry goes back to the usual model, and a failed job can be edited', async () => {
    const hopeless = await dock.finishedJob({ ...hopelessJob(), model: 'other' });
    const failed = await jobs.open(hopeless.objective);
    await expect(failed.button('Edit and resubmit')).toBeVisible();
    await expectAccessible(page, 'failed');
    dock.teach(hopeless.objective, STALL);
    const asked = model.request(model.requests.length);
    await failed.press('Retry');
    await asked;
    expect((await dock.receipt(await failed.id())).model).toMatchObject({ name: 'scripted', rule: 'default' });
    await failed.press('Cancel job');
    await failed.press('Edit and resubmit');
    await expect(page.getByRole('textbox', { name: 'Objective' })).toHaveValue(hopeless.objective);
    await jobs.comeBack();
  });

  await test.step('the page says that merged files are being checked', async () => {
    const endless = ['python3', '-c', 'import os, time; time.sleep(600 * os.path.exists("newer"))'];
    const job = await dock.finishedJob({ objective: 'Assume UTC', reply: FIX, checks: [CHECK, endless] });
    writeFiles(job.repo, { newer: '' });
    const review = await jobs.review(job.objective);
    await review.press('Accept and apply');
    await expect(review.standing).toHaveText('Checking the merged files…');
    for (const name of ['Apply', 'Reject']) await expect(review.button(name)).toBeDisabled();
  });
});
