import { expect, test } from 'vitest';
import { judgeOf } from './support.ts';

/** A runner that writes our report itself: `count` tests that pass, then `between`, then one that `lib.py` decides. */
const filesOf = (count: number, between = '') => ({
  'lib.py': 'good = True\n',
  'runner.py': `import json, os, sys, lib
report = open(os.environ["UNDERSTUDY_REPORT"], "a")
def write(**record): report.write(json.dumps({"run": "1", **record}) + "\\n")
write(type="start", runner="own")
for n in range(${count}): write(type="test", id=f"t{n}", status="passed", padding="x" * 2 ** 20)
${between}
write(type="test", id="last", status="passed" if lib.good else "failed")
write(type="end")
sys.exit(0 if lib.good else 1)
`,
});
const CHECK = 'python3 runner.py';
const BROKEN = { 'lib.py': 'good = False\n' };

test('the last test of a long report is read', async () => {
  const { check } = await judgeOf(filesOf(20), CHECK, { kind: 'refactor' });
  expect(await check(BROKEN)).toMatchObject({ green: false, report: expect.stringContaining('last') });
});

test('a report that is too long to read whole stops the job', async () => {
  await expect(judgeOf(filesOf(65), CHECK)).rejects.toMatchObject({ reason: { code: 'report-too-large' } });
});

test('a report that always breaks off does not excuse a status that has turned red', async () => {
  const files = filesOf(1, 'report.close(); sys.exit(0 if lib.good else 1)');
  const { check } = await judgeOf(files, CHECK, { kind: 'refactor' });
  expect((await check(BROKEN)).green).toBe(false);
});
