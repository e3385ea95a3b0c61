import { JobPage } from './job.ts';

export class ReviewPage extends JobPage {
  get diff() {
    return this.region('Diff');
  }

  get evidence() {
    return this.region('Files and evidence');
  }

  get note() {
    return this.page.getByRole('textbox', { name: 'Note' });
  }

  async shown() {
    await this.diff.or(this.region('Answer')).waitFor();
    await this.settleAt('wide');
    return this;
  }

  showFile(name: string) {
    return this.evidence.getByRole('radio', { name }).click();
  }
}
