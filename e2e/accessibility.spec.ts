import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { tour } from './scenes/tour.ts';
import { expect, test } from './support/dock.ts';

const FIXED_NAMES = ['Expand', 'Collapse', 'Cancel job', 'Accept and apply', 'Accept only', 'Reject', 'Undo'];

async function violations(page: Page, colorScheme: 'light' | 'dark') {
  await page.emulateMedia({ colorScheme });
  // The usual mode opens a second page, which Electron cannot.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  // A theme changes nothing but colours.
  const { violations } = await (colorScheme === 'dark'
    ? axe.withRules(['color-contrast', 'link-in-text-block'])
    : axe
  ).analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

/** Names that would make a script's search for a button, which ignores case and takes a part, find two. */
async function ambiguousNames(page: Page) {
  const tree = await page.locator('body').ariaSnapshot();
  const names = [...tree.matchAll(/- '?button "(.+?)"/g)].map((match) => match[1]);
  expect(names).not.toEqual([]);
  const holdsFixed = (name: string) =>
    FIXED_NAMES.some((fixed) => name !== fixed && name.toLowerCase().includes(fixed.toLowerCase()));
  return names.filter((name, index) => names.indexOf(name) !== index || holdsFixed(name));
}

for (const scale of [1, 2]) {
  test.describe(`at ${scale * 100}%`, () => {
    test.use({ scale, firstRun: true });

    test('every state passes axe in light and dark, and no two buttons share a name', async ({ dock }) => {
      test.slow();
      expect(await dock.page.evaluate(() => devicePixelRatio)).toBe(scale);
      const errors: Error[] = [];
      dock.page.on('pageerror', (error) => errors.push(error));
      for await (const state of tour(dock)) {
        expect.soft(await violations(dock.page, 'light'), `${state}, light`).toEqual([]);
        expect.soft(await violations(dock.page, 'dark'), `${state}, dark`).toEqual([]);
        expect.soft(await ambiguousNames(dock.page), state).toEqual([]);
      }
      expect(errors).toEqual([]);
    });
  });
}
