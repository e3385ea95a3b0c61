// How fast a guard reacts, and what watching costs. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { freemem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMonitor } from '../main/monitor/index.ts';
import type { Monitor, Watch } from '../main/monitor/monitor.ts';
import { systemSensors } from '../main/monitor/sensors.ts';
import { profileSchema } from '../shared/models.ts';
import { tempFolder, writeFiles } from '../test/support/repo.ts';

const GIB = 2 ** 30;
const profile = { ...profileSchema.parse({ backend: 'ollama', model: 'm' }), name: 'm', context: 1, max_output: 1 };

function watch(monitor: Monitor, onTrip: () => void): Watch {
  return monitor.watch({ profile, modelPid: () => process.pid, sandboxBytes: async () => null, onTrip });
}

/**
 * A child really takes 1.5 GiB, and the kernel's real figure is read. So that the machine is never in danger, the
 * figure is shifted to start 0.5 GiB above the mark. The time runs from when a 5 ms poll sees it cross.
 */
async function reaction(): Promise<number> {
  const sensors = systemSensors();
  const shift = freemem() - 2.5 * GIB;
  const ram = async () => ({ total: 32 * GIB, available: (await sensors.ram()).available - shift });
  const monitor = createMonitor({ ...sensors, ram });
  const tripped = new Promise<number>((done) => watch(monitor, () => done(performance.now())));
  await sleep(Math.random() * 500);
  const child = spawn(process.execPath, [
    '-e',
    'globalThis.held = Buffer.alloc(1.5 * 2 ** 30, 1); setTimeout(() => {}, 20000)',
  ]);
  const ended = once(child, 'exit');
  while (freemem() - shift >= 2 * GIB && child.exitCode === null) await sleep(5);
  const crossed = performance.now();
  const took = (await Promise.race([tripped, ended.then(() => Number.POSITIVE_INFINITY)])) - crossed;
  monitor.close();
  child.kill();
  await ended;
  return took;
}

async function shareOfCore(label: string): Promise<void> {
  const monitor = createMonitor();
  watch(monitor, () => {});
  await sleep(2000);
  const before = process.cpuUsage();
  await sleep(20_000);
  const { user, system } = process.cpuUsage(before);
  monitor.close();
  console.log(`Watching, ${label}: ${((user + system) / 200_000).toFixed(2)}% of a core (target: under 1%)`);
}

await shareOfCore('as this machine is');
const dir = tempFolder();
writeFiles(dir, { 'nvidia-smi': { executable: '#!/bin/sh\nwhile echo "0, 24000, 1000, 5"; do sleep 0.5; done\n' } });
process.env.PATH = `${dir}:${process.env.PATH}`;
await shareOfCore("with a stand-in nvidia-smi, that program's own time not counted");

const times: number[] = [];
for (let round = 0; round < 8; round++) times.push(await reaction());
console.log(`Guard reaction, worst of ${times.length}: ${Math.max(...times).toFixed(0)} ms (target: under 1500 ms)`);
