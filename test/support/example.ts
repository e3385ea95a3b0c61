import { readFileSync } from 'node:fs';
import { installedPath } from '../../main/platform/install.ts';
import { gitRepo, type TestFiles } from './repo.ts';
import type { ScriptedReply } from './scripted-model.ts';

export const OBJECTIVE = 'Timestamps without an offset are UTC';
export const CHECK = 'python3 -m unittest -q';
export const FIXED_LINE = 'return moment.replace(tzinfo=timezone.utc)';

export const EXAMPLE = Object.fromEntries(
  ['clock.py', 'test_clock.py'].map((name) => [
    name,
    readFileSync(installedPath('resources', 'example', name), 'utf8'),
  ]),
);

/** A reply that makes one edit. */
export function block(path: string, before: string, after: string) {
  return `${path}\n<<<<<<< SEARCH\n${before}\n=======\n${after}\n>>>>>>> REPLACE\n`;
}

/** The reply that solves the example. */
export const FIX = block('clock.py', '        return moment', `        ${FIXED_LINE}`);

/** A reply that edits the example and leaves it red. */
export const WRONG_FIX = block('clock.py', '        return moment', '        return None');

/** A reply that starts and never ends, so that its job keeps running. */
export const STALL: ScriptedReply = { text: 'The timestamp has no offset, so', fault: 'stall' };

/** A new repository that holds the bundled example. */
export function exampleRepo(more: TestFiles = {}) {
  return gitRepo({ ...EXAMPLE, ...more });
}
