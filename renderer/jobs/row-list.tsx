import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { isDialogOpen } from '../keys/keyboard.ts';
import { type ListState, offsetAround, useFocusedRow } from './list-state.ts';
import { type Place, ROW_HEIGHT } from './row-frame.tsx';

interface Props<Row> {
  state: ListState;
  /** The rows from `offset` on, out of `total`. */
  rows: Row[];
  offset: number;
  total: number;
  idOf(row: Row): string;
  children(row: Row, place: Place): ReactNode;
}

/** Draws only the rows in view, and asks for others as they come near. */
export function RowList<Row>({ state, rows, offset, total, idOf, children }: Props<Row>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const cursor = useStore(state, (list) => list.cursor);
  const view = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: () => state.getState().scrollTop,
    overscan: 4,
    onChange: ({ range, scrollOffset }) => {
      if (range) state.setState({ offset: offsetAround(range.startIndex), scrollTop: scrollOffset ?? 0 });
    },
  });

  // The row that is to take the focus may not have been drawn, or even fetched, yet.
  const cursorAt = rows.findIndex((row) => idOf(row) === cursor);
  const wanted = useRef(cursorAt < 0 ? null : offset + cursorAt);
  function focusWanted(): void {
    const link = scroller.current?.querySelector<HTMLElement>(`[aria-posinset="${(wanted.current ?? -1) + 1}"] a`);
    if (!link) return;
    wanted.current = null;
    link.focus({ preventScroll: true });
  }
  useLayoutEffect(focusWanted);

  // A row that moves out of view keeps its claim, so that a second press of a key does not meet another job.
  useEffect(() => {
    function follow(): void {
      const id = document.activeElement?.closest<HTMLElement>('[data-row]')?.dataset.row ?? null;
      useFocusedRow.setState({ id });
      if (id) state.setState({ cursor: id });
    }
    follow();
    document.addEventListener('focusin', follow);
    return () => document.removeEventListener('focusin', follow);
  }, [state]);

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
    const to = destinationOf(event.key, from, view.range?.startIndex ?? 0, total);
    if (to === null || isDialogOpen() || target.matches('[type=radio]')) return;
    event.preventDefault();
    wanted.current = to;
    view.scrollToIndex(to);
    focusWanted();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);

  const drawn = view.getVirtualItems().flatMap(({ index }) => {
    const row = rows[index - offset];
    return row ? [{ row, id: idOf(row), index }] : [];
  });
  const tabStop = drawn.find(({ id }) => id === cursor) ?? drawn.find(({ index }) => index === view.range?.startIndex);

  return (
    <div ref={scroller} className="scroller">
      <ul className="job-list" aria-label="Jobs" style={{ height: view.getTotalSize() }}>
        {drawn.map(({ row, id, index }) => children(row, { id, index, total, isTabStop: id === tabStop?.id }))}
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
