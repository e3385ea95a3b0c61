import type { ReactNode } from 'react';
import { formatBytes } from '../../shared/format.ts';
import type { Progress } from '../../shared/machine.ts';
import { Bar } from '../ui/bar.tsx';

export function DownloadProgress({ name, progress }: { name: string; progress: Progress }): ReactNode {
  const { message, done = 0, total } = progress;
  return (
    <div className="download grow">
      <Bar role="progressbar" label={`Download of ${name}`} share={total ? done / total : 0} />
      <p className="muted small truncate">{total ? `${formatBytes(done)} of ${formatBytes(total)}` : message}</p>
    </div>
  );
}
