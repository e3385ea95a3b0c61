import { MessageSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { oneLine, plural } from '../../shared/format.ts';
import { Link } from '../ui/link.tsx';
import type { Comment } from './comments.ts';
import { useDraft } from './drafts.ts';
import { Point } from './evidence.tsx';

/** All that goes back with the note, also what is about a file that is not shown. */
export function CommentList({ job, onChoose }: { job: string; onChoose(comment: Comment): void }): ReactNode {
  const { comments, words } = useDraft(job, (draft) => draft);
  const written = comments.filter(({ id }) => words[id]?.trim());
  if (written.length === 0) return null;
  return (
    <section>
      <h3>{plural(written.length, 'comment')} to send</h3>
      {written.map((comment) => (
        <Link key={comment.id} to={`comment-${comment.id}`} className="flag-link" onFollow={() => onChoose(comment)}>
          <Point
            mark={[MessageSquare, 'accent']}
            title={oneLine(words[comment.id] ?? '', 80)}
            names={[`${comment.path}:${comment.line}`]}
          />
        </Link>
      ))}
    </section>
  );
}
