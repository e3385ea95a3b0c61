import { ReviewPage } from './review.ts';
import { View } from './view.ts';

export class NewTaskPage extends View {
  field(name: string) {
    return this.page.getByRole('textbox', { name, exact: true });
  }

  chooseModel(name: string) {
    return this.page.getByRole('combobox', { name: 'Model' }).selectOption(name);
  }

  chooseExecutor(title: string) {
    return this.page.getByRole('combobox', { name: 'Executor' }).selectOption({ label: title });
  }

  /** Drops a folder on the window as a file manager would. */
  async drop(folder: string) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await devtools.send('Input.dispatchDragEvent', { type, x: 200, y: 300, data });
    }
  }

  /** The job's page opens, and turns into its review when the job is verified. */
  async submitAndReview() {
    await this.press('Submit');
    return new ReviewPage(this.page).shown();
  }
}
