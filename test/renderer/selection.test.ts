import { expect, test } from 'vitest';
import { isSelected, select, useSelection } from '../../renderer/batch/selection.ts';
import { isPlain } from '../../shared/batches.ts';

const job = { id: 'a', review: 'pending', verification: 'passed', reason: null, candidate: { hash: 'shown' } };

test('a tick holds for the hash that was shown, and for no other candidate', () => {
  select([job], true);
  const later = [job, { ...job, candidate: { hash: 'other' } }, { ...job, review: 'rejected' }];
  expect(later.map((each) => isSelected(each, useSelection.getState()))).toEqual([true, false, false]);
});

test.each([
  [{}, {}, true],
  [{}, { flags: [{ code: 'untested-change' }] }, true],
  [{}, { flags: [{ code: 'side-effect' }] }, false],
  [{}, { changed_expectations: ['test_fee'] }, false],
  [{ verification: 'unproved' }, {}, false],
  [{ reason: { code: 'clash' } }, {}, false],
  [{ sent_back: {} }, {}, false],
])('%j with %j is ticked with the verified: %s', (receipt, evidence, isTicked) => {
  expect(isPlain({ ...job, ...receipt }, { flags: [], ...evidence })).toBe(isTicked);
});
