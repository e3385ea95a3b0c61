import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from 'react';
import { perform } from '../state/dock.ts';
import { Scroller } from '../ui/scroller.tsx';
import { DiffRow } from './diff-row.tsx';
import { indexLike, type Layout, type Row } from './diff-rows.ts';
import { loadHighlighter } from './use-highlighter.ts';

export interface DiffHandle {
  /** Scrolls to the first row that `matches`. */
  show(matches: (row: Row) => boolean, align: 'start' | 'center'): void;
}

interface Props {
  rows: Row[];
  layout: Layout;
  ref: Ref<DiffHandle>;
  /** The reader has scrolled, and this row is now at the top. */
  onScrolledTo(row: Row): void;
}

const HEIGHTS: Record<Row['type'], number> = { file: 36, gap: 24, line: 20, pair: 20, remark: 36, flag: 30 };

/** Draws only the rows in view. Long lines wrap, so that no code sits unseen beyond the edge. */
export function DiffView({ rows, layout, ref, onScrolledTo }: Props): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const drawn = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[rows[index]?.type ?? 'line'],
    // Measured heights are kept by key, and hold for one layout only.
    getItemKey: useCallback((index: number) => `${layout}${index}`, [layout]),
    overscan: 6,
  });

  useImperativeHandle(ref, () => ({
    show: (matches, align) => drawn.scrollToIndex(rows.findIndex(matches), { align }),
  }));
  useEffect(() => {
    // Someone who is stepping through the job's tabs by arrow key keeps their place.
    if (!document.activeElement?.matches('[type=radio]:focus-visible')) scroller.current?.focus();
    void perform(loadHighlighter);
  }, []);

  const top = useRef<Row>(undefined);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a change of layout moves the reader's line
  useLayoutEffect(() => {
    if (top.current) drawn.scrollToIndex(indexLike(top.current, rows), { align: 'start' });
  }, [layout]);

  function onScroll(): void {
    top.current = rows[drawn.getVirtualItemForOffset((scroller.current?.scrollTop ?? 0) + 1)?.index ?? 0];
    if (top.current) onScrolledTo(top.current);
  }

  /** The browser would stop at the estimated end, short of rows that turn out taller. */
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'End') return;
    event.preventDefault();
    drawn.scrollToIndex(rows.length - 1, { align: 'end' });
  }

  const items = drawn.getVirtualItems();
  return (
    <Scroller ref={scroller} label="Diff" className="diff" onScroll={onScroll} onKeyDown={onKeyDown}>
      <div style={{ height: drawn.getTotalSize(), paddingTop: items[0]?.start }}>
        {items.map(({ index, key }) => (
          <div key={key} ref={drawn.measureElement} data-index={index}>
            <DiffRow row={rows[index] as Row} />
          </div>
        ))}
      </div>
    </Scroller>
  );
}
