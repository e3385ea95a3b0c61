import { readFileSync } from 'node:fs';
import { installedPath } from '../../main/platform/install.ts';
import { gitRepo, type TestFiles } from '../../test/support/repo.ts';
import type { ScriptedReply } from '../../test/support/scripted-model.ts';

export const OBJECTIVE = 'Timestamps without an offset are UTC';
export const CHECK = 'python3 -m unittest -q';
export const FIXED_LINE = 'return moment.replace(tzinfo=timezone.utc)';

/** The reply that solves the example. */
export const FIX = `clock.py\n<<<<<<< SEARCH\n        return moment\n=======\n        ${FIXED_LINE}\n>>>>>>> REPLACE\n`;

/** A reply that starts and never ends, so that its job keeps running. */
export const STALL: ScriptedReply = { text: 'The timestamp has no offset, so', fault: 'stall' };

/** A new repository that holds the bundled example. */
export function exampleRepo(more: TestFiles = {}) {
  const example = ['clock.py', 'test_clock.py'].map((name) => [
    name,
    readFileSync(installedPath('resources', 'example', name)),
  ]);
  return gitRepo({ ...Object.fromEntries(example), ...more });
}
