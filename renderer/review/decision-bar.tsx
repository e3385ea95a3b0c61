import { Scissors } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../shared/format.ts';
import type { Receipt } from '../../shared/receipt.ts';
import type { Part } from '../../shared/reviewing.ts';
import { decide, type Verdict } from '../job/decide.ts';
import { BY_DOCK, call } from '../state/bridge.ts';
import { ActionButton, Button } from '../ui/button.tsx';
import { changeDraft, useDraft, useMarked } from './drafts.ts';
import { NoteField } from './note-field.tsx';

interface Props {
  job: Receipt;
  /**
   * It came with the bytes that are on screen, and is the only hash that the dock ever accepts. If the job has had
   * another candidate since, the controller refuses.
   */
  shownHash: string;
}

export function DecisionBar({ job, shownHash }: Props): ReactNode {
  const reason = useDraft(job.id, ({ note }) => note.trim() || undefined);
  const marked = useMarked(job.id, shownHash);
  if (job.review !== 'pending') return null;
  if (marked.length > 0) return <ProveBar job={job} shownHash={shownHash} parts={marked} />;

  const press = (verdict: Verdict) => () => decide(job, { hash: shownHash, reason, ...verdict });
  const isPatch = job.answer === null;
  return (
    <div className="footer">
      <NoteField job={job} />
      <ActionButton action="reject" onPress={press({ decision: 'reject' })} />
      <code className="shown-hash muted fixed" title={`Accepting names this candidate: ${shownHash}`}>
        {shownHash.slice(0, 8)}
      </code>
      <ActionButton action="acceptOnly" look={isPatch ? 'plain' : 'primary'} onPress={press({ decision: 'accept' })} />
      {isPatch && (
        <>
          <ActionButton action="acceptAndCommit" onPress={press({ decision: 'accept', commit: true })} />
          <ActionButton action="acceptAndApply" look="primary" onPress={press({ decision: 'accept', apply: true })} />
        </>
      )}
    </div>
  );
}

/** It takes the place of the decisions, which would be about the parts that are struck out as well. */
function ProveBar({ job: { id }, shownHash: hash, parts }: Props & { parts: Part[] }): ReactNode {
  const isProving = useDraft(id, (draft) => draft.isProving);
  async function prove(): Promise<void> {
    changeDraft(id, () => ({ isProving: true }));
    try {
      await call('leaveOut', { id, hash, parts, by: BY_DOCK });
      changeDraft(id, () => ({ marked: null }));
    } finally {
      changeDraft(id, () => ({ isProving: false }));
    }
  }
  const hunks = parts.filter(({ hunk }) => hunk !== undefined).length;
  const files = parts.length - hunks;
  const what = [files > 0 && plural(files, 'file'), hunks > 0 && plural(hunks, 'hunk')].filter(Boolean).join(' and ');
  return (
    <div className="footer">
      <Scissors className="tone-accent" />
      <p className="grow" aria-live="polite">
        {isProving ? 'Checking the rest…' : `${what} to leave out. The rest must pass the checks by itself.`}
      </p>
      <Button label="Keep everything" disabled={isProving} onPress={() => changeDraft(id, () => ({ marked: null }))} />
      <Button decisive look="primary" label="Prove the rest" disabled={isProving} onPress={prove} />
    </div>
  );
}
