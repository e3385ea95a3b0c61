// How long a click takes to show its result, with 10,000 stored jobs and on a 5,000-line diff. The aim is 100 ms.
// Each figure runs from the click's own timestamp to the end of the first frame that holds the result.
// "page CPU" is the page's own share of that, which depends far less on other work on the machine.
// Usage: node scripts/build.ts && node bench/dock-clicks.ts [ROUNDS]
import type { CDPSession, Locator } from '@playwright/test';
import { JobsPage } from '../e2e/pages/jobs.ts';
import { storeHistory } from '../e2e/scenes/history.ts';
import { onStage } from '../e2e/scenes/stage.ts';
import { largeJob } from '../e2e/scenes/work.ts';

const AIM_MS = 100;
const rounds = Number(process.argv[2] ?? 9);
const clicks: { name: string; ms: number; pageMs: number }[] = [];
let devtools: CDPSession;

/** In the page: settles once the next click has led to a frame in which `selector` holds `text`. */
function watchNextClick([selector, text]: string[]) {
  const isShown = () => [...document.querySelectorAll(selector)].some((element) => element.textContent.includes(text));
  if (isShown()) throw new Error(`"${text}" is on screen before the click.`);
  const answered = new Promise<number>((resolve, reject) => {
    setTimeout(reject, 20_000, new Error(`"${text}" never appeared.`));
    const look = (clickedAt: number) =>
      requestAnimationFrame(() =>
        isShown() ? setTimeout(() => resolve(performance.now() - clickedAt)) : look(clickedAt),
      );
    addEventListener('click', ({ timeStamp }) => look(timeStamp), { capture: true, once: true });
  });
  return { answered };
}

async function pageCpuMs() {
  const { metrics } = await devtools.send('Performance.getMetrics');
  return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
}

async function time(name: string, target: Locator, selector: string, text: string) {
  const page = target.page();
  const watch = await page.evaluateHandle(watchNextClick, [selector, text]);
  const box = await target.boundingBox();
  if (!box) throw new Error(`There is nothing to click for "${name}".`);
  const before = await pageCpuMs();
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
  const ms = await watch.evaluate(({ answered }) => answered);
  clicks.push({ name, ms, pageMs: (await pageCpuMs()) - before });
  // A person's next click does not come in the same instant.
  await page.waitForTimeout(250);
}

await onStage({ scale: 1, firstRun: false }, async (dock) => {
  const large = await dock.finishedJob(largeJob(5000));
  const { files } = await dock.call('diff', { id: large.id });
  const lines = files.reduce((sum, { added, removed }) => sum + added + removed, 0);
  storeHistory(dock, (await dock.finishedJob()).id, 10_000);
  console.log(`${(await dock.call('jobs', { limit: 1 })).total} jobs, a diff of ${lines} lines, ${rounds} rounds`);

  devtools = await dock.page.context().newCDPSession(dock.page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const jobs = new JobsPage(dock.page);
  const radio = (name: string) => dock.page.getByRole('radio', { name });
  for (let round = 0; round < rounds; round++) {
    await time('expand to the job list', jobs.button('Expand'), 'li', 'Old job 10000.');
    await time('filter: to review', radio('To review'), '[aria-setsize="2"]', large.objective);
    await time('filter: all', radio('All'), 'li', 'Old job 10000.');
    await time('open a small review', jobs.row('Old job 10000.'), '.diff-line', 'tzinfo=');
    await time('back to the list', jobs.button('Back'), 'li', 'Old job 10000.');
    await time('open the large diff', jobs.row(large.objective), '.diff-line', 'r0 = f(2)');
    await time('side by side', jobs.button('Side by side'), '.diff-pair', 'r0 = f(3)');
    await time('unified', jobs.button('Side by side'), '[data-index] > .diff-line', 'r0 = f(2)');
    await time('go to a file', radio('table.py'), '.diff-toolbar', 'table.py');
    await time('timeline', radio('Timeline'), '.step', 'Verified');
    await jobs.press('Collapse');
    await dock.page.waitForTimeout(250);
  }
});

const medianOf = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const columns = (...cells: string[]) =>
  cells.map((cell, index) => (index ? cell.padStart(13) : cell.padEnd(24))).join('');
console.log(columns('click', 'first', 'median', 'worst', 'page CPU', 'median / aim'));
for (const [name, taken] of Map.groupBy(clicks, (click) => click.name)) {
  const times = taken.map(({ ms }) => ms);
  const figures = [times[0], medianOf(times), Math.max(...times), medianOf(taken.map(({ pageMs }) => pageMs))];
  console.log(
    columns(name, ...figures.map((ms) => `${ms.toFixed(0)} ms`), `${(medianOf(times) / AIM_MS).toFixed(2)}×`),
  );
}
