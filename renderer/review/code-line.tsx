import type { ReactNode } from 'react';
import { numberOf } from './comments.ts';
import type { Line } from './diff-lines.ts';
import { addComment, isMarked } from './drafts.ts';
import { foundIn } from './find.ts';
import { type Piece, piecesOf } from './pieces.ts';
import { useDiff } from './reading.ts';
import { useHighlighter } from './use-highlighter.ts';

const SIGNS = { same: '', removed: '−', added: '+' };
const ENDINGS = { lf: null, cr: 'CR LF', none: 'no newline at the end' };

interface Props {
  /** Its file's. */
  index: number;
  hunk: number | null;
  line: Line;
  /** Whose numbers stand beside it. */
  side: 'old' | 'new' | 'both';
}

export function CodeLine({ index, hunk, line, side }: Props): ReactNode {
  const { shown, file, unexecuted, mayComment, marked, pattern, match } = useDiff(index);
  const { path } = file;
  const { kind, text, ending, twin } = line;
  const highlighter = useHighlighter();
  const [syntax, changes] = [highlighter?.syntaxOf(line) ?? [], highlighter?.changesOf(line) ?? []];
  // In a file that has CR LF throughout, saying so on every line would bury the line where it changed.
  const saysEnding = ending === 'none' || (twin !== null && twin.ending !== ending);
  const number = numberOf(line);
  const unrun =
    kind === 'added' && unexecuted.find((run) => run.path === path && run.from <= number && number <= run.to);
  const isLeftOut = kind !== 'same' && marked !== null && isMarked(marked, { path, hunk: hunk ?? undefined });
  const classes = [kind, unrun && 'unexecuted', isLeftOut && 'left-out', match?.line === line && 'at-match'];

  return (
    <div className={['diff-line', ...classes].filter(Boolean).join(' ')}>
      <span className="diff-numbers">
        {side !== 'new' && <span className="diff-number">{line.oldNumber}</span>}
        {side !== 'old' && <span className="diff-number">{line.newNumber}</span>}
        {mayComment && (side !== 'old' || kind === 'removed') && (
          // Out of the order of tabs, which would otherwise stop at every line. A key leads here, and arrows move on.
          <button
            type="button"
            tabIndex={-1}
            aria-label={`Comment on ${kind === 'removed' ? 'removed ' : ''}line ${number} of file ${index + 1}`}
            onClick={() => addComment(shown.id, path, line)}
          />
        )}
      </span>
      <span className="diff-sign">{SIGNS[kind]}</span>
      <code>
        {piecesOf(text, syntax, changes, foundIn(text, pattern)).map(draw)}
        {saysEnding && ENDINGS[ending] && <span className="diff-tag">{ENDINGS[ending]}</span>}
      </code>
      {unrun && unrun.from === number && (
        <span className="diff-tag">no test runs {unrun.to > number ? `lines ${number}–${unrun.to}` : 'this'}</span>
      )}
    </div>
  );
}

function draw({ text, syntax, changed, found, oddity }: Piece, index: number): ReactNode {
  if (oddity) {
    return (
      <mark key={index} title={oddity === 'hidden' ? 'An invisible character' : 'Not an ordinary space'}>
        {text}
      </mark>
    );
  }
  return (
    <span key={index} className={found ? 'found' : changed ? 'changed' : undefined} data-syntax={syntax}>
      {text}
    </span>
  );
}
