import type { KeyboardEvent, ReactNode } from 'react';
import { formatCount } from '../../shared/format.ts';
import { ACTIONS } from '../keys/actions.ts';
import { ariaChord, capsOf } from '../keys/chords.ts';

interface Props {
  text: string;
  /** The match that the reader is at, from 0, and how many there are. */
  at: number;
  count: number;
  onChange(text: string): void;
  onStep(by: 1 | -1): void;
}

export function FindField({ text, at, count, onChange, onStep }: Props): ReactNode {
  const { label, key } = ACTIONS.find;
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !event.nativeEvent.isComposing) onStep(event.shiftKey ? -1 : 1);
  }
  return (
    <>
      <span className="muted small fixed" aria-live="polite">
        {text && (count > 0 ? `${formatCount(at + 1)} of ${formatCount(count)}` : 'Not found')}
      </span>
      <input
        type="search"
        className="field find"
        aria-label={label}
        aria-keyshortcuts={ariaChord(key)}
        placeholder={`Find (${capsOf(key).join('+')})`}
        title="Enter goes to the next match, and Shift+Enter to the one before"
        value={text}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={onKeyDown}
      />
    </>
  );
}
