import { JobsPage } from './jobs.ts';

export class BatchPage extends JobsPage {
  get progress() {
    return this.content.getByRole('status');
  }

  tick(objective: string) {
    return this.row(objective).getByRole('checkbox');
  }

  selectVerified() {
    return this.page.getByRole('checkbox', { name: /^Select the \d+ verified/ }).check();
  }
}
