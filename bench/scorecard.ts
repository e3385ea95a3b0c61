// Opening a scorecard of 10,000 trials through the CLI, beside a command that does nothing.
import { writeRecord } from '../main/evaluation/campaign/record.ts';
import { FAILED, PLAN, trialOf } from '../test/evaluation/trials.ts';
import { tempFolder } from '../test/support/repo.ts';
import { newUser } from '../test/support/user.ts';
import { median, timed } from './support/repo-fixture.ts';

const dir = tempFolder();
const trials = Array.from({ length: 10_000 }, (_, index) =>
  trialOf({
    ...(index % 7 < 3 && FAILED),
    job: `j${index}`,
    model: `m${index % 4}`,
    case: `c${(index >> 2) % 500}`,
    repetition: 1 + Math.floor(index / 2000),
    duration_ms: (index * 7919) % 60_000,
    requests: 1 + (index % 8),
    output_tokens: index % 900,
  }),
);
writeRecord(dir, { plan: PLAN, trials, judgements: {} });

const user = newUser('');
const time = async (...args) => {
  const times = [];
  for (let round = 0; round < 7; round++) {
    times.push(
      await timed(async () => {
        const { status, stderr } = await user.cli(dir, ...args);
        if (status !== 0) throw new Error(stderr);
      }),
    );
  }
  return median(times);
};
const [idle, shown] = [await time('status'), await time('campaign', 'show', dir)];
console.log(`campaign show: ${shown.toFixed(0)} ms, ${(shown / idle).toFixed(1)}× status (${idle.toFixed(0)} ms)`);
await user.stop();
