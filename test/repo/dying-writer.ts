// Runs `write` or `recover`, and kills itself with SIGKILL after a given number of changes to the disk.
import fs from 'node:fs';
import { Objects } from '../../main/repo/objects.ts';
import { Writer } from '../../main/repo/writer.ts';

const { dir, root, changes, recorded, steps } = JSON.parse(process.argv[2] ?? '');
let left = steps;
const calls = fs as unknown as Record<string, (...args: unknown[]) => unknown>;
for (const name of ['writeFileSync', 'renameSync', 'unlinkSync', 'mkdirSync', 'rmdirSync', 'symlinkSync']) {
  const real = calls[name];
  calls[name] = (...args) => {
    const result = real?.(...args);
    if (--left === 0) process.kill(process.pid, 'SIGKILL');
    return result;
  };
}

const writer = new Writer(dir, new Objects(`${dir}/objects`, () => {}));
if (changes) writer.write(root, changes, 'key', () => fs.writeFileSync(recorded, ''));
else writer.recover(() => false);
