import { JobPage } from './job.ts';
import { NewTaskPage } from './new-task.ts';
import { ReviewPage } from './review.ts';
import { View } from './view.ts';

export class JobsPage extends View {
  get rows() {
    return this.page.getByRole('listitem');
  }

  row(objective: string) {
    return this.rows.filter({ hasText: objective });
  }

  search(text: string) {
    return this.page.getByRole('searchbox', { name: 'Search jobs' }).fill(text);
  }

  async open(objective: string) {
    await this.row(objective).click();
    await this.region('Timeline').waitFor();
    return new JobPage(this.page);
  }

  async review(objective: string) {
    await this.row(objective).click();
    return new ReviewPage(this.page).shown();
  }

  async newTask() {
    await this.press('New task');
    return new NewTaskPage(this.page);
  }

  /** Returns here from any other view. */
  async comeBack() {
    await this.press('Back');
    await this.page.getByRole('heading', { name: 'Jobs', exact: true }).waitFor();
    await this.settleAt('panel');
  }
}
