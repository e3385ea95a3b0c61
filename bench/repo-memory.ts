// The controller's peak memory over a whole job, against the size of a file that the model never reads.
// The real CLI, controller and sandbox; a scripted model. Linux only. Usage: node bench/repo-memory.ts [MEBIBYTES...]
import { readFileSync, truncateSync } from 'node:fs';
import { CHECK, exampleRepo, FIX, OBJECTIVE } from '../test/support/example.ts';
import { startScriptedModel } from '../test/support/scripted-model.ts';
import { newUser } from '../test/support/user.ts';

const model = await startScriptedModel([FIX]);
let least: number | undefined;

for (const mebibytes of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 128, 1024]) {
  const root = exampleRepo({ 'data.bin': '' });
  truncateSync(`${root}/data.bin`, mebibytes * 2 ** 20);
  const user = newUser(model.profile());
  try {
    const ran = await user.cli(root, 'run', OBJECTIVE, '--check', CHECK);
    if (ran.status !== 0) throw new Error(ran.stdout + ran.stderr);
    const { pid } = (await user.cli(root, 'status', '--json')).json;
    const peak = Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
    least ??= peak;
    console.log(`${mebibytes} MiB file: peak ${peak.toFixed(0)} MiB, ${(peak / least).toFixed(2)}×`);
  } finally {
    await user.stop();
  }
}
await model.stop();
