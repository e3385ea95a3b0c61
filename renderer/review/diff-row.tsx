import { Flag as FlagIcon } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { FileDiff } from '../../shared/candidate.ts';
import { formatCount, plural, reveal } from '../../shared/format.ts';
import type { Line, Row } from './diff-rows.ts';
import { type Piece, piecesOf } from './pieces.ts';
import { useHighlighter } from './use-highlighter.ts';

const SIGNS = { same: '', removed: '−', added: '+' };
const ENDINGS = { lf: null, cr: 'CR LF', none: 'no newline at the end' };

export const DiffRow = memo(({ row }: { row: Row }): ReactNode => {
  switch (row.type) {
    case 'file':
      return <FileHeading diff={row.diff} />;
    case 'gap':
      return <p className="diff-gap">{plural(row.lines, 'unchanged line')}</p>;
    case 'remark':
      return <p className="diff-remark muted">{row.text}</p>;
    case 'flag':
      return (
        <p className="diff-flag">
          <FlagIcon className="tone-warn" /> {reveal(row.flag.message)}
        </p>
      );
    case 'line':
      return <Code line={row.line} numbers={[row.line.oldNumber, row.line.newNumber]} />;
    case 'pair':
      return (
        <div className="diff-pair">
          {row.left ? <Code line={row.left} numbers={[row.left.oldNumber]} /> : <div />}
          {row.right ? <Code line={row.right} numbers={[row.right.newNumber]} /> : <div />}
        </div>
      );
  }
});

function FileHeading({ diff }: { diff: FileDiff }): ReactNode {
  const { old_mode: before, new_mode: after } = diff;
  const change = !before ? `new ${after}` : !after ? 'deleted' : before !== after && `${before} → ${after}`;
  return (
    <div className="diff-file row">
      <code className="strong">{reveal(diff.path)}</code>
      {change && <span className="badge">{change}</span>}
      <span className="grow" />
      <LineCounts {...diff} />
    </div>
  );
}

export function LineCounts({ added, removed }: Pick<FileDiff, 'added' | 'removed'>): ReactNode {
  return (
    <span className="line-counts fixed">
      {added > 0 && <span className="tone-good">+{formatCount(added)}</span>}
      {removed > 0 && <span className="tone-bad">−{formatCount(removed)}</span>}
    </span>
  );
}

function Code({ line, numbers }: { line: Line; numbers: (number | null)[] }): ReactNode {
  const highlighter = useHighlighter();
  const pieces = piecesOf(line.text, highlighter?.syntaxOf(line) ?? [], highlighter?.changesOf(line) ?? []);
  // In a file that has CR LF throughout, saying so on every line would bury the line where it changed.
  const saysEnding = line.ending === 'none' || (line.twin !== null && line.twin.ending !== line.ending);
  return (
    <div className={`diff-line ${line.kind}`}>
      {numbers.map((number, column) => (
        <span key={column} className="diff-number">
          {number}
        </span>
      ))}
      <span className="diff-sign">{SIGNS[line.kind]}</span>
      <code>
        {pieces.map(draw)}
        {saysEnding && ENDINGS[line.ending] && <span className="diff-ending">{ENDINGS[line.ending]}</span>}
      </code>
    </div>
  );
}

function draw({ text, syntax, changed, oddity }: Piece, index: number): ReactNode {
  if (oddity) {
    return (
      <mark key={index} title={oddity === 'hidden' ? 'An invisible character' : 'Not an ordinary space'}>
        {text}
      </mark>
    );
  }
  return (
    <span key={index} className={changed ? 'changed' : undefined} data-syntax={syntax}>
      {text}
    </span>
  );
}
