import { exampleSuite } from '../test/evaluation/cases.ts';
import { View } from './pages/view.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/dock.ts';

test('a campaign is started from the dock, and ends in a scorecard', async ({ dock }) => {
  test.slow();
  const { page, app } = dock;
  const view = new View(page);
  await app.evaluate(
    ({ dialog }, suite) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [suite] });
    },
    exampleSuite('a', 'b'),
  );

  await view.press('Expand');
  await view.press('Scores');
  await page.getByRole('checkbox', { name: 'scripted' }).check();
  await view.press('Choose…');
  await expect(view.content).not.toContainText('The bundled one');
  await expectAccessible(page, 'new-campaign');
  await view.press('Start');

  await expect(page.getByRole('img', { name: '2 of 2 cases were delivered at least once' })).toBeVisible({
    timeout: 60_000,
  });
  await expect(view.content).toContainText('2 of 2, 100% (34% to 100%)');
  await expectAccessible(page, 'scorecard');
  expect((await dock.call('status', {})).awaiting_review).toBe(0);
});
