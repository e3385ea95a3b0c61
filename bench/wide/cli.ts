import type { Dock } from '../../e2e/support/dock.ts';
import { CHECK, exampleRepo, OBJECTIVE } from '../../test/support/example.ts';
import type { Inputs, Note } from './inputs.ts';

const NEW_FILE = '--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1 @@\n+Repaired.\n';

/** Each figure is a whole command, from its start to its exit. */
export async function throughCli(dock: Dock, inputs: Inputs, note: Note) {
  const here = exampleRepo();
  async function once(act: string, ...args: string[]) {
    const start = performance.now();
    const ended = await dock.installation.cli(here, ...args);
    note(act, performance.now() - start);
    if (ended.status !== 0) throw new Error(`${act}: ${ended.stderr}${ended.stdout.slice(-2000)}`);
    return ended;
  }
  async function thrice(act: string, ...args: string[]) {
    for (let round = 0; round < 3; round++) await once(act, ...args);
  }

  for (const command of ['status', 'jobs', 'forecast', 'models', 'doctor']) await thrice(command, command);
  await thrice('jobs --search', 'jobs', '--search', 'job 7.');
  await thrice('log', 'log', inputs.long);
  await thrice('connect', 'connect', 'claude');

  await dock.call('pause', { paused: true });
  const { json: one } = await once('submit one', 'submit', OBJECTIVE, '--check', CHECK, '--json');
  const file = inputs.saved('batch.json', JSON.stringify(inputs.batch));
  const { json: batch } = await once('submit a batch', 'submit', '--task', file, '--json');
  await once('cancel', 'cancel', one.id);
  const { json: again } = await once('retry', 'retry', one.id, '--json');
  await Promise.all([again, ...batch].map(({ id }) => dock.call('cancel', { id })));
  await dock.call('pause', { paused: false });

  for (const [name, make] of Object.entries(inputs.changes)) {
    const { repo, task } = make();
    const run = () =>
      once(`run, ${name}`, 'run', '--repo', repo, '--task', inputs.saved('task.json', JSON.stringify(task)), '--json');
    const { id, candidate } = (await run()).json;
    await thrice(`show, ${name}`, 'show', id);
    await thrice(`diff, ${name}`, 'diff', id);
    await once(`accept, ${name}`, 'accept', id, '--hash', candidate.hash);
    await once(`apply, ${name}`, 'apply', id);
    await once(`undo, ${name}`, 'undo', id);
    await once(`repair, ${name}`, 'repair', (await run()).json.id, '--patch', inputs.saved('repair.diff', NEW_FILE));
  }
  dock.teach('Which limits are there?', 'One for each unit.');
  await once(
    'ask',
    'ask',
    'Which limits are there?',
    '--context',
    'units/**',
    '--repo',
    inputs.changes['many files']().repo,
  );

  await once('usage import', 'usage', 'import', inputs.logs);
  await thrice('usage import, nothing new', 'usage', 'import', inputs.logs);
  await thrice('usage', 'usage');
  await once('campaign run, the last two trials', 'campaign', 'run', '--out', inputs.campaign);
  for (const verb of ['show', 'check']) await thrice(`campaign ${verb}`, 'campaign', verb, inputs.campaign);
  await thrice('campaign list', 'campaign', 'list');
}
