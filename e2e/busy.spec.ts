import { OBJECTIVE } from '../test/support/example.ts';
import { openJobs } from './pages/strip.ts';
import { expect, test } from './support/dock.ts';

const WAITING = 'Waiting for the model server (503 Loading model';

test('says that it waits for a busy server, before there is a job and on the job’s row', async ({ dock }) => {
  const jobs = await openJobs(dock);
  const { facts } = dock.model;
  const footer = dock.page.getByRole('complementary', { name: 'Model server' });
  facts.busy = () => ({ status: 503 });
  const finished = dock.finishedJob();
  await expect(footer).toContainText(WAITING);

  facts.busy = (path) => path === '/api/chat' && { status: 503 };
  await expect(jobs.row(OBJECTIVE)).toContainText(WAITING);
  await expect(footer).toBeHidden();

  facts.busy = () => false;
  expect(await finished).toMatchObject({ verification: 'passed', usage: { requests: 1 } });
});
