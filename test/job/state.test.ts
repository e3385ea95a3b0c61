import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstReceipt, reduce } from '../../main/job/state.ts';
import { hasEnded, isAccepted, isReviewable } from '../../shared/receipt.ts';

const first = firstReceipt(
  { task: { lane: 'implementation', objective: 'Fix it.', after: [] }, repo: '/repo', revises: null },
  { id: 'a', model: { name: 'small', rule: 'default' }, retry_of: null, created_at: 1 },
);
const decision = { by: { via: 'dock' }, at: 3, took_ms: 1, note: null };
const written = { head: {}, files: 1 };
const reason = (code) => ({ code, blame: 'model', message: code, remedy: '' });
const shown = (verification) => ({
  verification,
  candidate: { hash: verification, files: ['a.py'] },
  evidence: null,
  answer: null,
});
const end = (execution, more = {}) => ({ type: 'end', execution, reason: null, at: 2, isTrial: false, ...more });

const MOVES = {
  step: { type: 'step', step: 'Working' },
  start: { type: 'start', at: 1 },
  baseline: { type: 'baseline', kind: 'fix', sandbox: {} },
  qualification: { type: 'qualification', qualified: true },
  usage: { type: 'usage', usage: { requests: 1 } },
  climb: { type: 'hand-over', model: { name: 'large', rule: 'override' }, shown: shown('failed') },
  pass: end('finished', { shown: shown('passed') }),
  unproved: end('finished', { shown: shown('unproved') }),
  trial: end('finished', { shown: shown('passed'), isTrial: true }),
  fail: end('failed', { shown: shown('failed'), reason: reason('stuck') }),
  cancel: end('cancelled', { reason: reason('cancelled') }),
  hold: end('refused', { reason: reason('not-qualified') }),
  approve: { type: 'approve' },
  probe: { type: 'probe', evidence: 'Strong' },
  accept: { type: 'accept', decision },
  repair: { type: 'repair', decision, shown: shown('passed') },
  badRepair: { type: 'repair', decision, shown: shown('failed') },
  reject: { type: 'turn-down', review: 'rejected', decision },
  escalate: { type: 'turn-down', review: 'escalated', decision },
  reopen: { type: 'reopen' },
  revise: { type: 'revise', revision: 'b', decision },
  forget: { type: 'forget-revision' },
  withdraw: { type: 'withdraw-note' },
  apply: { type: 'apply', written },
  undo: { type: 'undo', written },
  conflict: { type: 'conflict', reason: reason('conflict') },
};

const after = (path: string) => path.split(' ').reduce((receipt, name) => reduce(receipt, MOVES[name]), first);

function isLegal(receipt, name: string): boolean {
  try {
    return Boolean(reduce(receipt, MOVES[name]));
  } catch (error) {
    expect(error.message).toContain('not a legal transition');
    return false;
  }
}

test.each([
  ['start pass', { execution: 'finished', review: 'pending', step: null }],
  ['start unproved accept apply undo', { verification: 'unproved', review: 'accepted', integration: 'undone' }],
  ['start trial', { verification: 'passed', review: 'none' }],
  ['start climb cancel', { execution: 'cancelled', verification: 'failed', model: { name: 'large' } }],
  ['start fail repair conflict apply', { verification: 'passed', integration: 'applied', reason: null }],
  ['start hold approve', { execution: 'queued', reason: null, started_at: null, ended_at: null }],
  ['start pass revise reject reopen', { review: 'pending', decision: null, sent_back: undefined }],
])('%s', (path, state) => expect(after(path)).toMatchObject(state));

test.each([
  'pass',
  'start start',
  'start accept',
  'start pass step',
  'start cancel pass',
  'start pass apply',
  'start fail accept',
  'start fail badRepair',
  'start pass accept apply reject',
  'start pass accept apply conflict',
  'start hold reject approve',
])('refuses %s', (path) => expect(() => after(path)).toThrow('not a legal transition'));

test('no run of legal transitions makes a receipt that contradicts itself', async () => {
  const made = new Set();
  const property = fc.property(fc.array(fc.nat(), { minLength: 25, maxLength: 25 }), (choices) => {
    let receipt = first;
    for (const choice of choices) {
      const legal = Object.keys(MOVES).filter((name) => isLegal(receipt, name));
      const [name, before] = [legal[choice % legal.length], Object.freeze(receipt)];
      receipt = reduce(before, MOVES[name]);
      made.add(name);

      expect(receipt.ended_at !== null).toBe(hasEnded(receipt));
      if (hasEnded(receipt)) expect(receipt.step).toBeNull();
      else expect(receipt).toMatchObject({ review: 'none', integration: 'none', decision: null });
      if (receipt.review === 'pending' || isAccepted(receipt)) expect(isReviewable(receipt)).toBe(true);
      if (receipt.integration === 'applied') expect(isAccepted(receipt)).toBe(true);
      expect(receipt.decision === null).toBe(receipt.review === 'none' || receipt.review === 'pending');
      expect(receipt.candidate?.hash ?? 'not_run').toBe(receipt.verification);
      if (hasEnded(before) && name !== 'approve') expect(receipt.execution).toBe(before.execution);
      if (hasEnded(before) && name !== 'repair') expect(receipt.candidate).toBe(before.candidate);
    }
  });
  await fc.assert(property, { seed: 13, numRuns: 150 });
  expect(Object.keys(MOVES).filter((name) => !made.has(name))).toEqual(['badRepair']);
});
