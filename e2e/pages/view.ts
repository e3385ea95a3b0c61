import type { Page } from '@playwright/test';

/** What every view of the dock has. Everything is found by role and name, as a screen reader finds it. */
export class View {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  get content() {
    return this.page.getByRole('main');
  }

  get alert() {
    return this.page.getByRole('alert');
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  region(name: string) {
    return this.page.getByRole('region', { name, exact: true });
  }

  press(name: string) {
    return this.button(name).click();
  }

  choose(name: string) {
    return this.page.getByRole('radio', { name, exact: true }).click();
  }

  /** The window is resized a moment after the view that asks for it appears. */
  async settleAt(size: 'panel' | 'wide') {
    await this.page.waitForFunction((wide) => innerWidth > 700 === wide && innerHeight > 100, size === 'wide');
  }
}
