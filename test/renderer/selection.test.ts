import { expect, test } from 'vitest';
import { isPlain, isSelected, select, useSelection } from '../../renderer/batch/selection.ts';

const job = { id: 'a', review: 'pending', verification: 'passed', reason: null, candidate: { hash: 'shown' } };

test('a tick holds for the hash that was shown, and for no other candidate', () => {
  select([job], true);
  const later = [job, { ...job, candidate: { hash: 'other' } }, { ...job, review: 'rejected' }];
  expect(later.map((each) => isSelected(each, useSelection.getState()))).toEqual([true, false, false]);
});

test.each([
  [{}, true],
  [{ verification: 'unproved' }, false],
  [{ reason: { code: 'clash' } }, false],
  [{ sent_back: {} }, false],
])('%j is ticked with the verified: %s', (change, isTicked) => expect(isPlain({ ...job, ...change })).toBe(isTicked));
