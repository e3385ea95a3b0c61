import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareSpec } from '../../main/sandbox/driver.ts';
import { openSeatbelt } from '../../main/sandbox/host/seatbelt.ts';
import { seatbeltProfile } from '../../main/sandbox/host/seatbelt-profile.ts';
import { standardLimits } from '../../main/sandbox/limits.ts';
import { overlayOf, snapshotOf, tempFolder, tempHome, writeFiles } from '../support/repo.ts';
import { eventually, manyFiles, markedSleep, openOn, runOne, testSandboxes } from './support.ts';

const spec = bareSpec({ work: '/cell/work', temp: '/cell/tmp' }, standardLimits({ cpus: 2, memoryBytes: 2 ** 33 }));

test('the profile denies by default, allows no network, and writes only to the cell', () => {
  const profile = seatbeltProfile({ ...spec, readable: [{ source: '/Users/me/.nvm/v22/bin', at: '' }] });
  const lines = profile.split('\n');
  expect(lines.slice(0, 2)).toEqual(['(version 1)', '(deny default)']);
  expect(profile).not.toMatch(/network|\(subpath "\/(System|Users|Users\/me|private|private\/var)?"\)/);
  expect(profile).toContain('(subpath "/Users/me/.nvm/v22/bin")');
  const written = lines
    .filter((line) => line.includes('file-write'))
    .join()
    .match(/"\/.*?"/g);
  expect(written?.filter((path) => !path.startsWith('"/dev/'))).toEqual(['"/cell/work"', '"/cell/tmp"']);
});

test('a path cannot add a rule to the profile', () => {
  const profile = seatbeltProfile({ ...spec, work: '/a\\") (allow default) ("' });
  expect(profile.replace(/"(\\.|[^"\\])*"/g, '')).not.toContain('allow default');
});

// Only macOS enforces a profile. With a stand-in that notes it, this shows all that lies around it.
test('each run gets a fresh folder under its profile, and its process group is ended', async () => {
  const [home, bin, sleeper] = [tempHome(), tempFolder(), markedSleep()];
  writeFiles(bin, {
    'sandbox-exec': { executable: `#!/bin/sh\nprintf %s "$2" > ${bin}/profile\nshift 2\nexec "$@"\n` },
  });
  const seatbelt = openSeatbelt(join(home.dir, 'sandbox'), tempFolder(), join(bin, 'sandbox-exec'));
  const snapshot = await snapshotOf({ a: 'a', ...manyFiles() });
  const sandbox = await openOn(testSandboxes(home, { seatbelt }), 'seatbelt', snapshot);

  const overlay = overlayOf({ b: 'b' });
  const first = await runOne(sandbox, `cat a b bulk/0/0; echo spoilt > a; ${sleeper.command} &`, { overlay });
  expect(first).toMatchObject({ output: 'ab0\n', exit_code: 0 });
  await eventually(sleeper.isRunning).toBe(false);
  const later = await Promise.all(['cat a; ls b 2>/dev/null', 'pwd'].map((command) => runOne(sandbox, command)));
  expect(later.map(({ output }) => output)).toEqual(['a', `${sandbox.paths.work}\n`]);
  expect(readFileSync(join(bin, 'profile'), 'utf8')).toContain(`(subpath "${sandbox.paths.work}")`);
  expect(await runOne(sandbox, sleeper.command, { timeoutMs: 300 })).toMatchObject({ ending: 'timed-out' });
});
