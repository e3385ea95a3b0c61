import { join } from 'node:path';
import { storeHistory } from '../../e2e/scenes/history.ts';
import { largeJob } from '../../e2e/scenes/work.ts';
import type { Dock } from '../../e2e/support/dock.ts';
import { readRecord, writeRecord } from '../../main/evaluation/campaign/record.ts';
import { Store } from '../../main/store/store.ts';
import { exampleSuite } from '../../test/evaluation/cases.ts';
import { FAILED } from '../../test/evaluation/trials.ts';
import { block, CHECK, exampleRepo, FIX } from '../../test/support/example.ts';
import { tempFolder, writeFiles } from '../../test/support/repo.ts';
import { writeLogs } from '../support/usage-logs.ts';

export const SIZES = {
  small: { jobs: 10, batch: 3, files: 3, lines: 20, events: 20, trials: 16, log_mb: 1, profiles: 2 },
  large: {
    jobs: 10_000,
    batch: 300,
    files: 300,
    lines: 20_000,
    events: 2000,
    trials: 10_000,
    log_mb: 100,
    profiles: 30,
  },
};

export type Note = (act: string, ms: number) => void;
export type Inputs = Awaited<ReturnType<typeof furnish>>;

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

/** The example's fix, and a line in each of `count` more files. */
function manyFiles(count: number) {
  const paths = times(count, (index) => `units/u${index % 12}/unit_${index}.py`);
  return {
    objective: 'Raise every limit',
    repo: exampleRepo(Object.fromEntries(paths.map((path, index) => [path, `NAME = "${path}"\nLIMIT = ${index}\n`]))),
    reply: {
      text: FIX + paths.map((path, index) => block(path, `LIMIT = ${index}`, `LIMIT = ${index + 1}`)).join(''),
      pieceSize: 4096,
      usage: { input: 900, output: 900 },
    },
  };
}

/** Gives each old job the events and the request of the job `id`, then repeats that one's until it has `count`. */
function storeEvents({ installation }: Dock, id: string, count: number) {
  const { db, events } = new Store(installation.home);
  const own = events.of(id).map(({ seq, at, ...event }) => event);
  db.transaction(() => {
    const toOld = (table: string) => `FROM jobs, ${table} WHERE id LIKE 'old%' AND job = ?`;
    db.sql(
      `INSERT INTO events (job, at, body) SELECT id, ended_at, body ${toOld('events')} ORDER BY id, events.seq`,
    ).run(id);
    const rest = 'model, prompt_hash, ending, input_tokens, cached_input_tokens, output_tokens, inference_ms';
    db.sql(`INSERT INTO requests SELECT id, number, ended_at, ${rest} ${toOld('requests')}`).run(id);
    for (let index = own.length; index < count; index++) events.append(id, own[index % own.length]);
  });
  db.close();
}

/** A square campaign of `count` trials. All are recorded but the last two, whose cases are real. */
function nearlyFinished(modelledOn: string, count: number) {
  const { plan, trials } = readRecord(modelledOn);
  const side = Math.sqrt(count);
  const cases = [...times(side - 2, (index) => ({ name: `c${index}`, hash: '' })), ...plan.cases];
  const dir = tempFolder();
  writeRecord(dir, {
    plan: { ...plan, id: 'resumed', cases, repeat: side },
    trials: times(count - 2, (index) => ({
      ...trials[0],
      ...(index % 7 < 3 && FAILED),
      job: `j${index}`,
      case: cases[index % side].name,
      repetition: 1 + Math.floor(index / side),
      duration_ms: (index * 7919) % 60_000,
    })),
    judgements: {},
  });
  return dir;
}

/** Gives a home a past of this size, and makes the work that the interfaces are then handed. */
export async function furnish(dock: Dock, size: typeof SIZES.small) {
  const { installation: user, model } = dock;
  const scratch = tempFolder();
  const profiles = times(size.profiles, (index) => model.profile(index ? `other-${index}` : 'scripted'));
  user.configure(`default_model = "scripted"\n${profiles.join('')}`);
  await user.cli(scratch, 'status');

  const { id: long } = await dock.finishedJob({ objective: 'A long job' });
  storeHistory(dock, long, size.jobs);
  storeEvents(dock, long, size.events);
  const first = await dock.call('startCampaign', { suite: exampleSuite('a', 'b'), models: ['scripted'] });
  await dock.call('awaitCampaign', first);
  const logs = tempFolder();
  writeLogs(logs, size.log_mb * 1e6);
  const projects = times(size.files, (index) => [
    `/code/${index}`,
    { history: times(100, (line) => ({ display: `What the user typed, line ${line}`, pastedContents: {} })) },
  ]);
  writeFiles(user.env.CLAUDE_CONFIG_DIR, {
    '.claude.json': JSON.stringify({ projects: Object.fromEntries(projects) }, null, 2),
  });

  /** A task in a new repository, whose reply the model knows. */
  const taught = ({ reply, repo, objective }) => {
    dock.teach(objective, reply);
    return { repo, task: { objective, checks: [CHECK], limits: { tool_calls: 1000 } } };
  };
  return {
    size,
    long,
    logs,
    campaign: nearlyFinished(first.dir, size.trials),
    batch: times(size.batch, (index) => ({ objective: `Task ${index} of the batch`, checks: [CHECK] })),
    changes: { 'many files': () => taught(manyFiles(size.files)), 'one long file': () => taught(largeJob(size.lines)) },
    saved(name: string, text: string) {
      writeFiles(scratch, { [name]: text });
      return join(scratch, name);
    },
  };
}
