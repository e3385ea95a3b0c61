import { MessageSquare, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { oneLine } from '../../shared/format.ts';
import { Button } from '../ui/button.tsx';
import type { Comment } from './comments.ts';
import { changeDraft, removeComment, useDraft } from './drafts.ts';
import { useDiff } from './reading.ts';

/** Rows are drawn again whenever they scroll into view, and only a comment's first drawing may take the focus. */
const drawnBefore = new WeakSet<Comment>();

/** It is kept as it is typed, and goes back with the note. */
export function CommentBox(props: { index: number; comment: Comment; isAdrift: boolean }): ReactNode {
  const { index, comment, isAdrift } = props;
  const job = useDiff(index).shown.id;
  const text = useDraft(job, ({ words }) => words[comment.id] ?? '');
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!drawnBefore.has(comment)) field.current?.focus();
    drawnBefore.add(comment);
  }, [comment]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    field.current?.closest<HTMLElement>('.scroller')?.focus();
    if (!text.trim()) removeComment(job, comment);
  }

  return (
    <div className="diff-comment">
      <MessageSquare className="tone-accent" />
      <div className="grow">
        {isAdrift && (
          <p className="muted small">
            On a line that is not shown here: <code>{oneLine(comment.code, 120)}</code>
          </p>
        )}
        <textarea
          ref={field}
          className="field"
          aria-label={`Comment on line ${comment.line}`}
          placeholder="What should change here? It is sent back with your note."
          maxLength={2000}
          value={text}
          onChange={({ target }) =>
            changeDraft(job, ({ words }) => ({ words: { ...words, [comment.id]: target.value } }))
          }
          onKeyDown={onKeyDown}
        />
      </div>
      <Button look="icon" icon={X} label={`Remove comment ${comment.id}`} onPress={() => removeComment(job, comment)} />
    </div>
  );
}
