import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exampleRepo } from '../test/support/example.ts';
import { openJobs, Strip } from './pages/strip.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/dock.ts';

const TRANSFER = 'Überweisung: parse the timezone offset in invoices';

test('the list and the strip show all that needs the user, and keys act on the focused job', async ({ dock }) => {
  test.slow();
  const { page } = dock;
  const repo = exampleRepo();
  const objectives = [TRANSFER, 'To be accepted', 'To clash'];
  const [, accepted, clashing] = await Promise.all(
    objectives.map((objective) => dock.finishedJob({ objective, repo })),
  );
  const accept = ({ id, candidate }, apply: boolean) =>
    dock.call('review', { decisions: [{ id, decision: 'accept', hash: candidate.hash, apply }], by: { via: 'dock' } });
  const jobs = await openJobs(dock);
  const strip = new Strip(page);

  await test.step('a search takes words in any order and case, and the count clears it', async () => {
    for (const words of ['invoices TIMEZONE', 'überweisung']) {
      await jobs.search('nothing like it');
      await expect(jobs.content).toContainText('No job matches');
      await jobs.search(words);
      await expect(jobs.rows).toHaveText([new RegExp(TRANSFER)]);
    }
    await jobs.press('Collapse');
    await strip.press('3 to review');
    await expect(jobs.rows).toHaveCount(3);
    await expect(page.getByRole('searchbox')).toHaveValue('');
  });

  await test.step('a conflict asks for attention on another page, and is counted with what is not applied', async () => {
    await accept(accepted, false);
    await jobs.press('Machine');
    const clock = join(repo, 'clock.py');
    writeFileSync(clock, readFileSync(clock, 'utf8').replace('        return moment', '        return moment  # mine'));
    await accept(clashing, true);
    await expect(jobs.alert).toHaveText('Not applied: To clash');
    await jobs.press('Jobs');
    await expect(jobs.rows).toHaveText([/To clash.*Conflict/, /Ready to review/, /To be accepted.*not applied/]);
    await expectAccessible(page, 'needs-you');
    await jobs.press('See the conflict');
    await expect(page.getByRole('heading', { level: 1 })).toContainText(clashing.id);
    await jobs.press('Collapse');
    await expect(strip.button('3 need you: 1 conflict, 1 to review, 1 to apply')).toHaveText('3');
    await expectAccessible(page, 'strip-conflict');
    await strip.expand();
    await jobs.press('Later');
    await expect(jobs.alert).toBeHidden();
  });

  await test.step('Ctrl+. cancels the focused job and no other, which is then not under Failed', async () => {
    const running = await dock.runningJob();
    const queued = await dock.submit({ objective: 'Behind it' });
    await expect(jobs.row('Behind it')).toContainText('waits its turn');
    await jobs.press('Pause queue');
    await expect(jobs.row('Behind it')).toContainText('the queue is paused');

    await jobs.row(TRANSFER).getByRole('link').focus();
    await page.keyboard.press('ControlOrMeta+.');
    await jobs.row('Behind it').getByRole('link').focus();
    await page.keyboard.press('ControlOrMeta+.');
    await expect(jobs.row('Behind it')).toContainText('Cancelled');
    await page.keyboard.press('ControlOrMeta+.');
    await jobs.choose('Failed');
    await expect(jobs.content).toContainText('No job matches');
    await jobs.choose('Done');
    await expect(jobs.rows).toHaveText([new RegExp(queued.objective)]);
    expect(await dock.receipt(running.id)).toMatchObject({ execution: 'running' });

    await jobs.choose('Active');
    await jobs.row(running.objective).waitFor();
    await page.keyboard.press('ControlOrMeta+.');
    await expect.poll(() => dock.receipt(running.id)).toMatchObject({ execution: 'cancelled' });
  });
});
