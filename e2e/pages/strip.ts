import type { Page } from '@playwright/test';
import { JobsPage } from './jobs.ts';
import { View } from './view.ts';

export class Strip extends View {
  async expand() {
    await this.press('Expand');
    await this.button('Collapse').waitFor();
    return new JobsPage(this.page);
  }
}

/** The dock starts collapsed; this expands it. */
export function openJobs({ page }: { page: Page }) {
  return new Strip(page).expand();
}
