// The long fault run: kills at seeded random points, in both sandboxes. Usage: node bench/faults.ts [SEED] [KILLS]
import { faultRun } from '../test/faults/fault-run.ts';

const [seed = 1, kills = 200] = process.argv.slice(2).map(Number);
const inDocker = Math.round(kills / 4);

for (const [offset, engine, count] of [
  [0, 'os', kills - inDocker],
  [1, 'docker', inDocker],
] as const) {
  const { landed, jobs, requests } = await faultRun({ seed: seed + offset, kills: count, engine });
  console.log(
    `${engine}: ${count} kills over ${jobs} jobs and ${requests} requests, and every promise held. They landed in:`,
  );
  console.table(landed);
}
