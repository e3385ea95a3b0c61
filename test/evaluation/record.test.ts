import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkRecord, readScorecard, writeRecord } from '../../main/evaluation/campaign/record.ts';
import { sha256 } from '../../main/platform/hash.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { FAILED, PLAN, trialOf } from './trials.ts';

function recorded() {
  const dir = tempFolder();
  const trials = [
    trialOf({ duration_ms: 61_000, input_tokens: 1234, peak_host_bytes: 2 ** 31 }),
    trialOf({ ...FAILED, job: 'k', model: '=n' }),
  ];
  writeRecord(dir, { plan: PLAN, trials, judgements: { k: { blame: 'task', quality: 10 } } });
  return dir;
}

// A check works each file out again, so any change of wording or layout would condemn the campaigns that users have.
test('a record is written to the byte as it was first released', () => {
  expect(sha256(readFileSync(join(recorded(), 'SHA256SUMS')))).toBe(
    '3dd0333c90e0537316afa05f25ca4100d0723edc03726dc24b90bdc641de0553',
  );
});

test('an unproved trial is shown apart and against both rates, also in a campaign that began before there were any', () => {
  const dir = tempFolder();
  const unproved = trialOf({ case: 'b', job: 'k', functional: false, delivered: false, unproved: true });
  writeRecord(dir, { plan: PLAN, trials: [trialOf(), unproved], judgements: {} });
  const half = { passes: 1, eligible: 2 };
  expect(readScorecard(dir).cards).toMatchObject([{ unproved: 1, delivered: half, functional: half }]);
  expect(readFileSync(join(dir, 'scorecard.md'), 'utf8')).toMatch(/Unproved +\| 1 of 2/);
  expect(readFileSync(join(dir, 'trials.csv'), 'utf8')).toMatch(/,unproved\n.*,\n.*,true$/);
  expect(checkRecord(dir)).toEqual([]);
});

test.each(['scorecard.json', 'trials.csv', 'SHA256SUMS'])(
  'having read a record, it still notices a change to %s',
  (name) => {
    const dir = recorded();
    expect(readScorecard(dir).recorded).toBe(2);
    writeFiles(dir, { [name]: '{}' });
    expect(() => readScorecard(dir)).toThrow('does not match its checksum');
  },
);
