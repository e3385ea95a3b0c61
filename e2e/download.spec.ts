import { once } from 'node:events';
import { createReadStream, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileDigest } from '../main/models/file-digest.ts';
import { exampleRepo, OBJECTIVE } from '../test/support/example.ts';
import { ggufFile } from '../test/support/ollama.ts';
import { JobPage } from './pages/job.ts';
import { openJobs } from './pages/strip.ts';
import { expect, test } from './support/dock.ts';

const SMALL = 'qwen2.5-coder-1.5b';

/** Stands in for the model hub. It refuses all but the last resort, stalls after a first piece, or serves real weights. */
async function startHub() {
  const weights = await ggufFile();
  const sha256 = await fileDigest(weights, new AbortController().signal);
  const state = { mood: 'refuse' as 'refuse' | 'stall' | 'serve' };
  const server = createServer(({ url }, response) => {
    if (state.mood === 'refuse' && !url?.includes('SmolLM3-3B-GGUF')) response.writeHead(403).end();
    else if (url?.startsWith('/api/'))
      response.end(JSON.stringify({ sha: 'main', siblings: [{ rfilename: 'a-Q4_K_M.gguf', lfs: { sha256 } }] }));
    else if (state.mood === 'stall') response.write('GGUF');
    else createReadStream(weights).pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  });
}

test('offers a missing model, says when it is refused, cancels a download, and starts the job after one', async ({
  unstarted: dock,
}) => {
  using hub = await startHub();
  dock.installation.env.HF_ENDPOINT = hub.url;
  writeFileSync(dock.installation.home.configFile, '');
  await dock.start();
  await dock.call('pause', { paused: true });
  const jobs = await openJobs(dock);
  const dialog = dock.page.getByRole('dialog');
  const agree = () => dialog.getByRole('button', { name: /^Download [\d.]+ [MG]iB$/ }).click();
  const automatic = async () =>
    (await dock.call('models', {})).models.find((model) => model.automatic)?.name ?? 'a model';

  await jobs.press('Run the example');
  await expect(dialog).toContainText(`${await automatic()} runs on this machine`);
  await agree();
  await expect(jobs.alert).toContainText(/will not serve .*qwen2.5-coder-1.5b/);
  await expect(dialog).toContainText('smollm3-3b runs on this machine');
  await jobs.press('Not now');

  hub.mood = 'stall';
  await jobs.press('Models');
  await jobs.press(`Download ${SMALL}`);
  await expect(dock.page.getByRole('progressbar', { name: SMALL })).toBeVisible();
  await jobs.press(`Stop downloading ${SMALL}`);
  await expect(jobs.button(`Download ${SMALL}`)).toBeEnabled();
  await expect(jobs.alert).toBeHidden();

  hub.mood = 'serve';
  const form = await jobs.newTask();
  await form.field('Repository').fill(exampleRepo());
  await form.field('Objective').fill(OBJECTIVE);
  await form.chooseModel(SMALL);
  await form.press('Submit');
  await agree();
  const job = new JobPage(dock.page);
  await job.timeline.waitFor();
  expect(await dock.receipt(await job.id())).toMatchObject({ objective: OBJECTIVE, model: { name: SMALL } });
});
