// The headless controller under load, against scripted servers. Usage: node bench/controller.ts [cancel|slots|overlap|memory]...
import { execFileSync } from 'node:child_process';
import { connect } from '../main/api/client.ts';
import { CHECK, exampleRepo, FIX, OBJECTIVE, STALL } from '../test/support/example.ts';
import { startScriptedModel } from '../test/support/scripted-model.ts';
import { newUser } from '../test/support/user.ts';
import { median, timed } from './support/repo-fixture.ts';

const by = { via: 'script' } as const;

async function withController(script, settings, work, checks = [CHECK]) {
  const model = await startScriptedModel(script);
  const user = newUser(`default_model = "scripted"\n${model.profile('scripted', settings)}`);
  const repo = exampleRepo();
  const { pid } = (await user.cli(repo, 'status', '--json')).json;
  const { call } = await connect(user.home);
  const submit = (count) => call('submit', { repo, by, tasks: Array(count).fill({ objective: OBJECTIVE, checks }) });
  const runAll = async (count) => {
    const jobs = await call('wait', { ids: (await submit(count)).map(({ id }) => id) });
    const failed = jobs.find(({ verification }) => verification !== 'passed');
    if (failed) throw new Error(`A job failed: ${failed.reason.message}`);
  };
  try {
    return await work({ model, call, pid, submit, runAll });
  } finally {
    await user.stop();
    await model.stop();
  }
}

const measures = {
  cancel: () =>
    withController([STALL], {}, async ({ model, call, submit }) => {
      const times = [];
      for (let round = 0; round < 15; round++) {
        const [job] = await submit(1);
        const request = await model.request(round);
        const asked = performance.now();
        await call('cancel', job);
        times.push((await request.closed).at - asked);
      }
      console.log(
        `Cancel closes the connection in ${median(times).toFixed(1)} ms, at worst ${Math.max(...times).toFixed(1)} ms`,
      );
    }),

  async slots() {
    const time = (slots) =>
      withController([{ text: FIX, delayMs: 8000 }], { slots }, ({ runAll }) => timed(() => runAll(8)));
    const [one, four] = [await time(1), await time(4)];
    console.log(
      `8 jobs of 8 s replies: ${(one / 1000).toFixed(1)} s on one slot, ${(one / four).toFixed(2)}× the throughput on four`,
    );
  },

  overlap: () =>
    withController(
      [{ text: FIX, delayMs: 2000 }],
      {},
      async ({ runAll }) => {
        let apart = 0;
        for (let job = 0; job < 6; job++) apart += await timed(() => runAll(1));
        const queued = await timed(() => runAll(6));
        console.log(
          `6 jobs of 2 s replies and 2 s checks, on one slot: ${(apart / queued).toFixed(2)}× as fast in a queue`,
        );
      },
      ['sleep 2', CHECK],
    ),

  memory: () =>
    withController([FIX], {}, async ({ model, pid, runAll }) => {
      const resident = () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) * 1024;
      console.log(`At the start: ${(resident() / 1e6).toFixed(0)} MB`);
      let first = 0;
      for (let done = 100; done <= 1000; done += 100) {
        const ms = await timed(() => runAll(100));
        model.requests.length = 0;
        first ||= resident();
        console.log(
          `${done} jobs: ${(resident() / 1e6).toFixed(0)} MB, ${(resident() / first).toFixed(2)}× that at 100; ${(ms / 100).toFixed(0)} ms a job`,
        );
      }
    }),
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(measures)) await measures[name]();
