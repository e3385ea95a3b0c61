// The dock beside an empty Electron app: time until usable, memory, and processor use when idle. Linux only.
// Usage: node bench/dock-start.ts [starts] [idle seconds]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { ELECTRON_FLAGS, install } from '../e2e/support/installation.ts';
import { installedPath } from '../main/platform/install.ts';
import { ensureElectron } from '../scripts/parts/electron.ts';
import { startDisplay } from '../test/support/display.ts';
import { tempFolder, writeFiles } from '../test/support/repo.ts';
import { freePort } from '../test/support/server-process.ts';

const [starts = 7, idleSeconds = 30] = process.argv.slice(2).map(Number);

const emptyApp = tempFolder();
writeFiles(emptyApp, {
  'package.json': '{ "name": "empty", "main": "main.js" }',
  'index.html': '<p>Empty</p><script>performance.mark("usable")</script>',
  'main.js': `const { app, BrowserWindow } = require('electron');
    app.whenReady().then(() => new BrowserWindow({ width: 360, height: 44, frame: false }).loadFile('index.html'));`,
});

const electron = await ensureElectron();
const display = await startDisplay();
const { env } = install('', { env: display.env });

function family(pid: number): number[] {
  const threads = readdirSync(`/proc/${pid}/task`);
  const children = threads.flatMap(
    (id) => readFileSync(`/proc/${pid}/task/${id}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap((child) => family(Number(child)))];
}

function sum(pid: number, file: string, read: (text: string) => number): number {
  return family(pid).reduce((total, member) => total + read(readFileSync(`/proc/${member}/${file}`, 'utf8')), 0);
}

const mebibytes = (pid: number, field: 'Rss' | 'Pss') =>
  sum(pid, 'smaps_rollup', (text) => Number(text.match(`${field}: +(\\d+)`)?.[1]) / 1024);

/** User and system time, which Linux counts in hundredths of a second. */
const processorMs = (pid: number) =>
  sum(pid, 'stat', (text) => {
    const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
    return (Number(fields[11]) + Number(fields[12])) * 10;
  });

/** A start is over once the app has been nearly still for two seconds, however busy the machine, or after 30. */
async function settle(pid: number) {
  for (let waited = 0, before = -Infinity; waited < 30_000; waited += 2000) {
    await sleep(2000);
    const now = processorMs(pid);
    if (now - before <= 10) return;
    before = now;
  }
}

/** The page keeps its own times, so nothing attaches to the app until all else is measured. */
async function pageTimes(port: number) {
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  const [page] = browser.contexts()[0].pages();
  const [painted, usable] = await page.evaluate(() =>
    ['first-contentful-paint', 'usable'].map(
      (name) => performance.timeOrigin + performance.getEntriesByName(name)[0].startTime,
    ),
  );
  await browser.close();
  return { painted, usable: Math.max(painted, usable) };
}

async function measure(app: string, idleMs = 0) {
  const port = await freePort();
  const began = Date.now();
  const child = spawn(electron, [app, `--remote-debugging-port=${port}`, ...ELECTRON_FLAGS], { env, stdio: 'ignore' });
  const pid = child.pid as number;
  const exited = once(child, 'exit');
  try {
    await settle(pid);
    const [startMs, rss, pss] = [processorMs(pid), mebibytes(pid, 'Rss'), mebibytes(pid, 'Pss')];
    await sleep(idleMs);
    const idlePercent = (100 * (processorMs(pid) - startMs)) / idleMs;
    const { painted, usable } = await pageTimes(port);
    return { painted: painted - began, usable: usable - began, startMs, rss, pss, idlePercent };
  } finally {
    child.kill();
    await exited;
  }
}

async function pair(idleMs = 0) {
  return { empty: await measure(emptyApp, idleMs), dock: await measure(installedPath(), idleMs) };
}

type Pair = Awaited<ReturnType<typeof pair>>;

// Each app's first start fills its caches. The two alternate, so that a busy moment falls on both.
const first = await pair(idleSeconds * 1000);
const pairs: Pair[] = [];
while (pairs.length < starts) pairs.push(await pair());
await display.stop();

function row(figure: keyof Pair['dock'], target = '', from = pairs) {
  const median = (app: keyof Pair) => from.map((run) => run[app][figure]).sort((a, b) => a - b)[from.length >> 1];
  const [empty, dock] = [median('empty'), median('dock')];
  return { empty: Math.round(empty), dock: Math.round(dock), ratio: Number((dock / empty).toFixed(2)), target };
}

console.log(`Medians of ${starts} starts. Usable: painted, with the controller's status on screen.`);
console.table({
  'usable, ms': row('usable', '1.5'),
  'first paint, ms': row('painted'),
  'usable at the very first start, ms': row('usable', '', [first]),
  'processor time to start, ms': row('startMs'),
  'memory, resident, MiB': row('rss', '1.25'),
  'memory, proportional, MiB': row('pss', '1.25'),
});
const idle = (app: keyof Pair) => `${app} ${first[app].idlePercent.toFixed(2)}%`;
console.log(`Idle for ${idleSeconds} s, share of a core: ${idle('empty')}, ${idle('dock')} (target 0.5%).`);
