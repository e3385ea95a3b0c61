import { type ReactNode, useRef } from 'react';
import { create } from 'zustand';
import type { Params } from '../../shared/api.ts';
import type { Receipt } from '../../shared/receipt.ts';
import { retry } from '../job/retry.ts';
import { refused } from '../job/write-files.tsx';
import { ACTIONS } from '../keys/actions.ts';
import { BY_DOCK, call } from '../state/bridge.ts';
import { ActionButton } from '../ui/button.tsx';

type Verdict = Omit<Params<'review'>['decisions'][number], 'id' | 'hash'>;

/** Unsent notes by job, which outlive a look at another page. */
const useNotes = create<Record<string, string>>(() => ({}));

/**
 * `shownHash` came with the bytes that are on screen, and is the only hash that the dock ever accepts. If the job has
 * had another candidate since, the controller refuses.
 */
export function DecisionBar({ job, shownHash }: { job: Receipt; shownHash: string }): ReactNode {
  const draft = useNotes((notes) => notes[job.id] ?? '');
  const field = useRef<HTMLInputElement>(null);
  const note = draft.trim() || undefined;
  if (job.review !== 'pending') return null;

  async function decide(verdict: Verdict): Promise<void> {
    const decisions = [{ id: job.id, hash: shownHash, reason: note, ...verdict }];
    const [result] = await call('review', { decisions, by: BY_DOCK });
    if (result?.error) refused('apply', job, result.error);
  }

  function sendBack(): unknown {
    if (note) return retry(job, { note }, () => useNotes.setState({ [job.id]: '' }));
    field.current?.setCustomValidity('Say what the model should change.');
    return field.current?.reportValidity();
  }

  const isPatch = job.answer === null;
  return (
    <div className="footer">
      <input
        ref={field}
        className="field grow"
        aria-label={ACTIONS.note.label}
        aria-keyshortcuts={ACTIONS.note.key}
        placeholder="A note to send back, or a reason to reject"
        maxLength={4000}
        value={draft}
        onChange={({ target }) => {
          target.setCustomValidity('');
          useNotes.setState({ [job.id]: target.value });
        }}
      />
      <ActionButton action="sendBack" onPress={sendBack} />
      <ActionButton action="reject" onPress={() => decide({ decision: 'reject' })} />
      <code className="shown-hash muted fixed" title={`Accepting names this candidate: ${shownHash}`}>
        {shownHash.slice(0, 8)}
      </code>
      <ActionButton
        action="acceptOnly"
        look={isPatch ? 'plain' : 'primary'}
        onPress={() => decide({ decision: 'accept' })}
      />
      {isPatch && (
        <ActionButton
          action="acceptAndApply"
          look="primary"
          onPress={() => decide({ decision: 'accept', apply: true })}
        />
      )}
    </div>
  );
}
