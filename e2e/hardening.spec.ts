import { installedPath } from '../main/platform/install.ts';
import type { Bridge } from '../shared/bridge.ts';
import { expect, test } from './support/dock.ts';

declare const understudy: Bridge;

test('the page has the bridge and nothing else', async ({ dock }) => {
  const { page, app, model } = dock;
  // The scripted model's server stands for anywhere on the network, and logs whatever reaches it.
  const outside = `${model.url}/outside`;

  await test.step('no Node', async () => {
    expect(await page.evaluate(() => ['require', 'process', 'ipcRenderer'].filter((name) => name in window))).toEqual(
      [],
    );
    expect(await page.evaluate(() => Object.keys(understudy).sort())).toEqual([
      'agents',
      'call',
      'onPush',
      'pathOf',
      'pickFolder',
      'shell',
    ]);
    // @ts-expect-error Electron has this method but does not declare it.
    const preferences = await app.evaluate(({ webContents }) =>
      webContents.getAllWebContents()[0].getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  });

  await test.step('no inline script and no network', async () => {
    const blocked = await page.evaluate(async (outside) => {
      const violation = (cause: () => unknown) =>
        new Promise((resolve) => {
          document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective), {
            once: true,
          });
          cause();
        });
      const add = (tag: string, fields: object) =>
        document.body.append(Object.assign(document.createElement(tag), fields));
      return [
        await violation(() => add('script', { text: 'document.title = "ran"' })),
        await violation(() => add('img', { src: outside })),
        await violation(() => fetch(outside).catch(() => {})),
      ];
    }, outside);
    expect(blocked).toEqual(['script-src-elem', 'img-src', 'connect-src']);
  });

  await test.step('no files but its own', async () => {
    const paths = ['index.html', '../app.js', '..%2Fapp.js', '..%5Capp.js', '%2e%2e/app.js'];
    const statuses = await app.evaluate(
      ({ net }, paths) =>
        Promise.all(
          paths.map((path) =>
            net.fetch(`understudy://dock/${path}`).then(
              ({ ok }) => ok,
              () => false,
            ),
          ),
        ),
      paths,
    );
    expect(statuses).toEqual([true, false, false, false, false]);
  });

  await test.step('no malformed request, and no other name', async () => {
    const outcomes = await page.evaluate(() =>
      Promise.all([
        understudy.call('constructor' as never, {} as never),
        understudy.call('cancel', { id: 7 } as never),
        understudy.call('status', null as never),
        understudy.shell({ type: 'resize', size: 'huge' } as never),
      ]),
    );
    expect(outcomes.map(({ ok }) => ok)).toEqual([false, false, false, false]);

    const { id } = await dock.finishedJob();
    await page.evaluate(
      (id) => understudy.call('review', { decisions: [{ id, decision: 'reject' }], by: { via: 'mcp', client: 'x' } }),
      id,
    );
    expect((await dock.receipt(id)).decision?.by).toEqual({ via: 'dock' });
  });

  await test.step('no answer to any other page', async () => {
    const outcome = await app.evaluate(
      async ({ BrowserWindow }, preload) => {
        const other = new BrowserWindow({ show: false, webPreferences: { preload } });
        await other.loadURL('data:text/html,other');
        return other.webContents.executeJavaScript('understudy.call("status", {})').finally(() => other.destroy());
      },
      installedPath('dist', 'preload.cjs'),
    );
    expect(outcome).toMatchObject({ ok: false, reason: { code: 'bad-request' } });
  });

  await test.step('no permissions, windows or navigation', async () => {
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
    expect(await page.evaluate((outside) => window.open(outside), outside)).toBeNull();
    const wasStopped = await app.evaluate(({ webContents }, outside) => {
      const [contents] = webContents.getAllWebContents();
      void contents.executeJavaScript(`location.href = "${outside}"`);
      return new Promise((resolve) => contents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)));
    }, outside);
    expect(wasStopped).toBe(true);
    expect(model.log).not.toContain('GET /outside');
  });
});
