import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef } from 'react';
import { perform } from '../state/dock.ts';
import { Scroller } from '../ui/scroller.tsx';
import { DiffRow, loadHighlighter } from './diff-row.tsx';
import type { Row } from './diff-rows.ts';

export interface DiffHandle {
  /** Scrolls to the first row that `matches`. */
  show(matches: (row: Row) => boolean, align: 'start' | 'center'): void;
}

interface Props {
  rows: Row[];
  ref: Ref<DiffHandle>;
  /** The reader has scrolled, and this row is now at the top. */
  onScrolledTo(row: Row): void;
}

const HEIGHTS: Record<Row['type'], number> = { file: 36, hunk: 24, line: 20, pair: 20, remark: 36, flag: 30 };

/** Draws only the rows in view. Long lines wrap, so that no code sits unseen beyond the edge. */
export function DiffView({ rows, ref, onScrolledTo }: Props): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const drawn = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[rows[index]?.type ?? 'line'],
    overscan: 6,
  });

  useImperativeHandle(ref, () => ({
    show: (matches, align) => drawn.scrollToIndex(rows.findIndex(matches), { align }),
  }));
  useEffect(() => {
    scroller.current?.focus();
    void perform(loadHighlighter);
  }, []);

  function onScroll(): void {
    const top = rows[drawn.getVirtualItemForOffset((scroller.current?.scrollTop ?? 0) + 1)?.index ?? 0];
    if (top) onScrolledTo(top);
  }

  const items = drawn.getVirtualItems();
  return (
    <Scroller ref={scroller} label="Diff" className="diff" onScroll={onScroll}>
      <div style={{ height: drawn.getTotalSize(), paddingTop: items[0]?.start }}>
        {items.map(({ index }) => (
          <div key={index} ref={drawn.measureElement} data-index={index}>
            <DiffRow row={rows[index] as Row} />
          </div>
        ))}
      </div>
    </Scroller>
  );
}
