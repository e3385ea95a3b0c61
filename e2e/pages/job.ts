import { View } from './view.ts';

export class JobPage extends View {
  get standing() {
    return this.content.getByRole('status');
  }

  get timeline() {
    return this.region('Timeline');
  }

  async id() {
    return (await this.page.getByRole('heading', { level: 1 }).innerText()).replace('Job ', '');
  }

  async details() {
    await this.choose('Details');
    return this.region('Details');
  }

  unfold(step: string) {
    return this.timeline.getByText(step).first().click();
  }

  async retryWith(model: string) {
    await this.page.getByRole('combobox', { name: 'Model for the next try' }).selectOption(model);
    await this.press('Retry');
  }
}
