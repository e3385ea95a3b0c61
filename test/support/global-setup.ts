import { run, say } from '../../bin/runtime/programs.js';

/** Builds dist/ once for the tests that run the product whole. A broken build fails those, and leaves the rest to run. */
export async function setup(): Promise<void> {
  await run(process.execPath, ['scripts/build.ts']).catch((error: Error) => say(error.message));
}
