import type { ReactNode } from 'react';
import { formatBytes, reveal } from '../../shared/format.ts';
import type { Progress } from '../../shared/machine.ts';
import { Bar } from './bar.tsx';

/** With no total there is no bar: nothing here animates. */
export function ProgressBar({
  label,
  progress,
  inBytes,
}: {
  label: string;
  progress: Progress;
  inBytes?: boolean;
}): ReactNode {
  const { message, done = 0, total } = progress;
  return (
    <div className="progress grow">
      {total ? <Bar role="progressbar" label={label} share={done / total} /> : null}
      <p className="row muted small">
        <span className="truncate grow">{reveal(message)}</span>
        {total
          ? inBytes
            ? `${formatBytes(done)} of ${formatBytes(total)}`
            : `${Math.floor((100 * done) / total)}%`
          : null}
      </p>
    </div>
  );
}
