import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import { plural } from '../../shared/format.ts';
import type { Receipt } from '../../shared/receipt.ts';
import { retry } from '../job/retry.ts';
import { ACTIONS } from '../keys/actions.ts';
import { chordOf } from '../keys/chords.ts';
import { KeyCaps } from '../keys/key-caps.tsx';
import { ActionButton } from '../ui/button.tsx';
import { noteWith } from './comments.ts';
import { changeDraft, dropDraft, useDraft } from './drafts.ts';

/** The note, and the button that sends it back with the comments. On an answer, it is a follow-up question. */
export function NoteField({ job }: { job: Receipt }): ReactNode {
  const { note, comments, words } = useDraft(job.id, (draft) => draft);
  const [field, button] = [useRef<HTMLInputElement>(null), useRef<HTMLButtonElement>(null)];
  const whole = noteWith(note, comments, words);
  const written = comments.filter(({ id }) => words[id]?.trim()).length;
  const isAnswer = job.answer !== null;

  function sendBack(): unknown {
    if (whole) return retry(job, { note: whole }, () => dropDraft(job.id));
    field.current?.setCustomValidity(isAnswer ? 'Ask your question.' : 'Say what the model should change.');
    return field.current?.reportValidity();
  }
  function onKeyDown({ nativeEvent: event }: KeyboardEvent): void {
    if (chordOf(event) === 'Enter' && !event.repeat && !event.isComposing) button.current?.click();
  }

  const purpose = isAnswer ? 'A follow-up question' : 'A note to send back';
  const placeholder = job.review === 'pending' ? `${purpose}, or a reason to reject` : purpose;
  return (
    <>
      <div className="note grow">
        <input
          ref={field}
          className="field"
          aria-label={ACTIONS.note.label}
          aria-keyshortcuts={ACTIONS.note.key}
          placeholder={written > 0 ? `A note to go with ${plural(written, 'comment')}` : placeholder}
          maxLength={4000}
          value={note}
          onChange={({ target }) => {
            target.setCustomValidity('');
            changeDraft(job.id, () => ({ note: target.value }));
          }}
          onKeyDown={onKeyDown}
        />
        <span className="note-key muted small">
          <KeyCaps chord="Enter" /> sends
        </span>
      </div>
      <ActionButton ref={button} action="sendBack" onPress={sendBack} />
    </>
  );
}
