// A later job's time from `understudy run` to its first request, less its checks' own time, beside `git status`.
// The real CLI, controller and sandbox; a scripted model. Usage: node bench/repo-size.ts [FILES...]
// With BENCH_SANDBOX=docker, checks run in the tests' Docker engine.
import { connect } from '../main/api/client.ts';
import { residentBytes } from '../main/monitor/sysfs.ts';
import { formatBytes } from '../shared/format.ts';
import { testDocker } from '../test/support/docker.ts';
import { git, writeFiles } from '../test/support/repo.ts';
import { startScriptedModel } from '../test/support/scripted-model.ts';
import { newUser } from '../test/support/user.ts';
import { median, modulePath, repoOfSize, sizesAsked, timed } from './support/repo-fixture.ts';

const ROUNDS = 5;
const BUG = {
  'calc.py': 'def add(a, b):\n    return a - b\n',
  'test_calc.py':
    'import unittest\nfrom calc import add\n\nclass Add(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(1, 2), 3)\n',
};
const FIX = 'calc.py\n<<<<<<< SEARCH\n    return a - b\n=======\n    return a + b\n>>>>>>> REPLACE\n';
const RUN = ['run', 'add adds', '--check', 'python3 -m unittest -q test_calc', '--json'];

const docker = process.env.BENCH_SANDBOX === 'docker' ? await testDocker() : null;
const model = await startScriptedModel([FIX]);

for (const count of sizesAsked()) {
  const root = await repoOfSize(count, BUG);
  const sandbox = docker ? `[sandbox]\nengine = "docker"\nimage = "${docker.image}"\n` : '';
  const user = newUser(model.profile() + sandbox, docker ? { DOCKER_HOST: docker.host } : {});

  async function toFirstRequest(): Promise<number> {
    const [index, start] = [model.requests.length, performance.now()];
    const ran = await user.cli(root, ...RUN);
    if (ran.status !== 0) throw new Error(ran.stdout + ran.stderr);
    const connection = await connect(user.home);
    const events = (await connection?.call('log', { id: ran.json.id })) ?? [];
    await connection?.close();
    const baseline = events.flatMap((event) =>
      event.type === 'check' && event.phase === 'baseline' ? event.results : [],
    );
    return (await model.request(index)).at - start - baseline.reduce((sum, result) => sum + result.duration_ms, 0);
  }

  try {
    const first = await toFirstRequest();
    const statuses: number[] = [];
    const jobs: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      writeFiles(root, { [modulePath(0)]: `# edit ${round}\n` });
      statuses.push(await timed(() => git(root, 'status', '--porcelain')));
      jobs.push(await toFirstRequest());
    }
    const [status, job] = [median(statuses), median(jobs)];
    const memory = formatBytes(residentBytes((await user.cli(root, 'status', '--json')).json.pid));
    const ms = (value = 0): string => `${value.toFixed(0)} ms`;
    console.log(
      `${count} files: git status ${ms(status)}; first job ${ms(first)}; second ${ms(jobs[0])}; median of ${ROUNDS} ` +
        `${ms(job)}, ${(job / (5 * status + 500)).toFixed(2)}× the allowance (5 × git status + 0.5 s); controller ${memory}`,
    );
  } finally {
    await user.stop();
  }
}
await model.stop();
