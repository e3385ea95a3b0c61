// Importing cloud logs, against ccusage reading the same ones. Usage: node bench/usage-import.ts [megabytes]
import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { connect } from '../main/api/client.ts';
import { ccusageProgram } from '../test/support/npm-program.ts';
import { tempFolder } from '../test/support/repo.ts';
import { newUser } from '../test/support/user.ts';
import { median, timed } from './support/repo-fixture.ts';
import { writeLogs } from './support/usage-logs.ts';

const ROUNDS = 3;
const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;

const logs = tempFolder();
const { bytes, files, responses, spent } = writeLogs(logs, Number(process.argv[2] ?? 1000) * 1e6);
console.log(`${(bytes / 1e6).toFixed(0)} MB in ${files} files, with ${responses} responses`);

// Each of the product's processes notes its own peak as it exits.
const scratch = tempFolder();
const [hook, peaks] = [join(scratch, 'peak.cjs'), join(scratch, 'peaks')];
writeFileSync(
  hook,
  `process.on('exit', () => require('node:fs').appendFileSync(${JSON.stringify(peaks)},
     JSON.stringify([process.argv[1], process.resourceUsage().maxRSS * 1024]) + '\\n'));`,
);

async function understudy() {
  const user = newUser('', { NODE_OPTIONS: `--require ${JSON.stringify(hook)}` });
  await user.cli(logs, 'status');
  const { call } = await connect(user.home);
  try {
    const first = await timed(() => call('importLogs', { path: logs }));
    const second = await timed(() => call('importLogs', { path: logs }));
    const command = await timed(() => user.cli(logs, 'usage', 'import', logs));
    const ledger = await timed(async () => {
      const { cloud } = await call('usage', {});
      deepStrictEqual(
        [cloud.input_tokens, cloud.cached_input_tokens, cloud.output_tokens],
        [spent.input, spent.cached, spent.output],
      );
    });
    return { first, second, command, ledger };
  } finally {
    await user.stop();
  }
}

const [program, ...args] = await ccusageProgram();
function ccusage() {
  const env = { HOME: scratch, CODEX_HOME: join(logs, 'codex'), CLAUDE_CONFIG_DIR: join(logs, 'claude') };
  const { totals } = JSON.parse(
    execFileSync(program, [...args, 'daily', '--offline', '--json'], { env, cwd: scratch }),
  );
  const input = totals.inputTokens + totals.cacheReadTokens + totals.cacheCreationTokens;
  deepStrictEqual([input, totals.cacheReadTokens, totals.outputTokens], [spent.input, spent.cached, spent.output]);
}

const rounds = [];
for (let round = 0; round < ROUNDS; round++) rounds.push({ ...(await understudy()), ccusage: await timed(ccusage) });
const [first, second, command, ledger, theirs] = ['first', 'second', 'command', 'ledger', 'ccusage'].map((name) =>
  median(rounds.map((round) => round[name])),
);
const noted = readFileSync(peaks, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const peakOf = (script: string) =>
  `${(Math.max(...noted.filter(([path]) => basename(path) === script).map(([, peak]) => peak)) / 1e6).toFixed(0)} MB`;

console.log(`Both count exactly what was written. Medians of ${ROUNDS}:`);
console.log(
  `First import: ${seconds(first)}, ${(theirs / first).toFixed(2)}× the speed of ccusage (${seconds(theirs)})`,
);
console.log(
  `Second import: ${seconds(second)}, ${((100 * second) / first).toFixed(1)}% of the first; ${seconds(command)} as a command`,
);
console.log(`The ledger: ${seconds(ledger)}`);
console.log(`Peak memory: ${peakOf('usage.js')} importing, beside a controller of ${peakOf('headless.js')}`);
