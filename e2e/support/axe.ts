import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from './dock.ts';

export async function expectAccessible(page, state: string) {
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      `${state}, ${colorScheme}`,
    ).toEqual([]);
    await page.screenshot({ path: test.info().outputPath(`${state}-${colorScheme}.png`) });
  }
}
