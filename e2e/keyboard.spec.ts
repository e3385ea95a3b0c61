import { exampleRepo, OBJECTIVE } from '../test/support/example.ts';
import { JobsPage } from './pages/jobs.ts';
import { ReviewPage } from './pages/review.ts';
import { openJobs } from './pages/strip.ts';
import { expect, test } from './support/dock.ts';

test('a task is written, reviewed, applied and undone without a mouse', async ({ dock }) => {
  const { keyboard } = dock.page;
  const jobs = new JobsPage(dock.page);
  await jobs.button('Expand').waitFor();
  await keyboard.press('e');
  await jobs.button('Collapse').waitFor();

  await keyboard.press('Shift+?');
  await expect(dock.page.getByRole('dialog')).toContainText('Accept and apply');
  await keyboard.press('Escape');
  await expect(dock.page.getByRole('dialog')).toBeHidden();

  await keyboard.press('n');
  await expect(dock.page.getByRole('textbox', { name: 'Repository' })).toBeFocused();
  await keyboard.insertText(exampleRepo());
  await keyboard.press('Tab');
  await keyboard.press('Tab');
  await keyboard.type(OBJECTIVE);
  await expect(dock.page.getByRole('textbox', { name: 'Check' })).not.toBeEmpty();
  await keyboard.press('Enter');
  const review = await new ReviewPage(dock.page).shown();

  await keyboard.press('Escape');
  await jobs.row(OBJECTIVE).waitFor();
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await review.shown();
  await keyboard.press('s');
  await expect(review.button('Side by side')).toHaveAttribute('aria-pressed', 'true');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(review.standing).toHaveText('Applied');
  await keyboard.press('ControlOrMeta+z');
  await expect(review.standing).toHaveText('Undone');

  await keyboard.press('Escape');
  await jobs.row(OBJECTIVE).waitFor();
  await keyboard.press('6');
  await dock.page.getByRole('checkbox', { name: 'Start at login' }).waitFor();
  await dock.page.getByRole('button', { name: 'Show or hide the dock' }).press('Enter');
  await keyboard.press('Control+Alt+K');
  await expect.poll(async () => (await dock.shell()).shortcuts.toggle.accelerator).toBe('Control+Alt+K');

  await keyboard.press('Escape');
  await jobs.row(OBJECTIVE).waitFor();
  await keyboard.press('Escape');
  await expect.poll(() => dock.shell()).toMatchObject({ visible: false });
});

test('a key accepts only the candidate that is on screen', async ({ dock }) => {
  const { keyboard } = dock.page;
  const [first, second] = await Promise.all(['First', 'Second'].map((objective) => dock.finishedJob({ objective })));
  const jobs = await openJobs(dock);
  const accept = () => keyboard.press('ControlOrMeta+Enter');

  await jobs.row('First').getByRole('link').focus();
  await keyboard.press('ControlOrMeta+Shift+Enter');
  await jobs.search('Second');
  await accept();
  await jobs.search('');

  const review = await jobs.review('Second');
  await review.note.focus();
  await accept();
  await review.press('Keyboard shortcuts');
  await accept();
  await review.press('Close');
  await review.choose('Timeline');
  await accept();
  await jobs.comeBack();

  // The keys stay down while the next candidate comes on screen.
  await jobs.review('First');
  await keyboard.down('ControlOrMeta');
  await keyboard.down('Enter');
  await expect(review.standing).toHaveText('Applied');
  await review.button('Next to review').dispatchEvent('click');
  await expect(review.content).toContainText('Second');
  await review.button('Accept and apply').focus();
  await keyboard.down('Enter');
  await keyboard.up('ControlOrMeta');
  await keyboard.down('Enter');
  await keyboard.up('Enter');

  // Decisions take turns, so once this one is done, any that a key had made would be too.
  await dock.call('undo', { id: first.id, by: { via: 'terminal' } });
  expect(await dock.receipt(second.id)).toMatchObject({ review: 'pending' });
});
