import { TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { formatCount, oneLine } from '../../shared/format.ts';
import { open, useDock } from '../state/dock.ts';
import { Button } from '../ui/button.tsx';

const useDismissed = create<{ ids: string[] }>(() => ({ ids: [] }));

/** A conflict may come long after the click that led to it, so it is told on whichever page the user has reached. */
export function ConflictBanner(): ReactNode {
  const all = useDock((dock) => dock.status?.conflicts);
  const shown = useDock(({ route }) => route.view === 'job' && route.id);
  const dismissed = useDismissed(({ ids }) => ids);
  // A job that meets a conflict anew is news again.
  useEffect(() => {
    useDismissed.setState(({ ids }) => ({ ids: ids.filter((id) => all?.some((job) => job.id === id)) }));
  }, [all]);
  const [job, ...others] = all?.filter(({ id }) => id !== shown && !dismissed.includes(id)) ?? [];
  if (!all || !job) return null;
  return (
    <aside className="banner warn" aria-label="Conflict">
      <TriangleAlert className="tone-warn" />
      <p className="grow truncate" role="alert">
        <span className="strong">
          {others.length > 0 ? `${formatCount(others.length + 1)} not applied:` : 'Not applied:'}
        </span>{' '}
        {oneLine(job.objective, 200)}
      </p>
      <Button look="quiet" label="See the conflict" onPress={() => open({ view: 'job', id: job.id })} />
      <Button
        look="icon"
        icon={X}
        label="Later"
        onPress={() => useDismissed.setState({ ids: all.map(({ id }) => id) })}
      />
    </aside>
  );
}
