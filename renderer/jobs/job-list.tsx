import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import type { Receipt } from '../../shared/receipt.ts';
import { isDialogOpen } from '../keys/keyboard.ts';
import { JobRow, ROW_HEIGHT } from './job-row.tsx';
import { offsetAround, useListState } from './list-state.ts';

interface Props {
  /** The rows from `offset` on, out of `total`. */
  jobs: Receipt[];
  offset: number;
  total: number;
}

/** Draws only the rows in view, and asks for others as they come near. */
export function JobList({ jobs, offset, total }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const cursor = useListState((list) => list.cursor);
  const rows = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: () => useListState.getState().scrollTop,
    overscan: 4,
    onChange: ({ range, scrollOffset }) => {
      if (range) useListState.setState({ offset: offsetAround(range.startIndex), scrollTop: scrollOffset ?? 0 });
    },
  });

  // The row that is to take the focus may not have been drawn, or even fetched, yet.
  const cursorAt = jobs.findIndex((job) => job.id === cursor);
  const wanted = useRef(cursorAt < 0 ? null : offset + cursorAt);
  function focusWanted(): void {
    const link = scroller.current?.querySelector<HTMLElement>(`[aria-posinset="${(wanted.current ?? -1) + 1}"] a`);
    if (!link) return;
    wanted.current = null;
    link.focus({ preventScroll: true });
  }
  useLayoutEffect(focusWanted);

  // Coming back from a review, the window shrinks after the list is drawn.
  useEffect(() => {
    const box = scroller.current as HTMLElement;
    const resizes = new ResizeObserver(() => box.querySelector('a:focus')?.scrollIntoView({ block: 'nearest' }));
    resizes.observe(box);
    return () => resizes.disconnect();
  }, []);

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as Element;
    const position = target.closest('[aria-posinset]')?.getAttribute('aria-posinset');
    const from = wanted.current ?? (position ? Number(position) - 1 : null);
    const to = destinationOf(event.key, from, rows.range?.startIndex ?? 0, total);
    if (to === null || isDialogOpen() || target.matches('[type=radio]')) return;
    event.preventDefault();
    wanted.current = to;
    rows.scrollToIndex(to);
    focusWanted();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);

  const drawn = rows.getVirtualItems().flatMap(({ index }) => {
    const job = jobs[index - offset];
    return job ? [{ job, index }] : [];
  });
  const tabStop =
    drawn.find(({ job }) => job.id === cursor) ?? drawn.find(({ index }) => index === rows.range?.startIndex);

  return (
    <div ref={scroller} className="scroller">
      <ul className="job-list" aria-label="Jobs" style={{ height: rows.getTotalSize() }}>
        {drawn.map(({ job, index }) => (
          <JobRow key={job.id} job={job} index={index} total={total} isTabStop={job === tabStop?.job} />
        ))}
      </ul>
    </div>
  );
}

/** The row that a key moves to. From outside the list, only the arrows lead into it. */
function destinationOf(key: string, from: number | null, firstInView: number, total: number): number | null {
  if (from === null) return key === 'ArrowDown' || key === 'ArrowUp' ? firstInView : null;
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8, End: total, Home: -total }[key];
  return step === undefined ? null : Math.min(total - 1, Math.max(0, from + step));
}
