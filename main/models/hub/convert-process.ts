// Converts one checkpoint and exits. That takes a core and hundreds of megabytes, which the controller cannot spare.
import { convertCheckpoint } from './convert.ts';

const [folder = '', target = ''] = process.argv.slice(2);
process.on('disconnect', () => process.exit());

let sent = 0;
await convertCheckpoint(folder, target, (done, total) => {
  if (done - sent < total / 100) return;
  sent = done;
  process.send?.({ done, total });
}).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
process.disconnect?.();
