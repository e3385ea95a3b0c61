import { ChevronDown, ChevronUp, Columns2 } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { JobDetail } from '../../shared/api.ts';
import type { FileDiff } from '../../shared/candidate.ts';
import { reveal } from '../../shared/format.ts';
import { ActionButton } from '../ui/button.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { type Layout, rowsOf } from './diff-rows.ts';
import { type DiffHandle, DiffView } from './diff-view.tsx';
import { AlreadyFailing, EvidenceList, FlagList } from './evidence.tsx';
import { FileList } from './file-list.tsx';

const usePreference = create(persist(() => ({ layout: 'unified' as Layout }), { name: 'diff' }));

/** The diff of every file in one scroll, with the file list and the evidence beside it. */
export function Changes({ files, detail }: { files: FileDiff[]; detail: JobDetail }): ReactNode {
  const { layout } = usePreference();
  const flags = detail.evidence?.flags;
  const rows = useMemo(() => rowsOf(files, flags ?? [], layout), [files, flags, layout]);
  const diff = useRef<DiffHandle>(null);
  const [current, setCurrent] = useState(0);
  // The last files may be too short to reach the top; one that was asked for stays current until the reader scrolls.
  const asked = useRef(false);

  function showFile(file: number): void {
    asked.current = true;
    setCurrent(file);
    diff.current?.show((row) => row.file === file, 'start');
  }
  const release = (): void => {
    asked.current = false;
  };

  return (
    <div className="changes">
      <Scroller label="Files and evidence" className="page review-side">
        <FileList files={files} current={current} onChoose={showFile} />
        {flags?.length ? (
          <FlagList
            flags={flags}
            paths={new Set(files.map(({ path }) => path))}
            onChoose={(flag) => diff.current?.show((row) => row.type === 'flag' && row.flag === flag, 'center')}
          />
        ) : null}
        <AlreadyFailing tests={detail.evidence?.still_failing ?? []} />
        {detail.evidence && <EvidenceList evidence={detail.evidence} sandbox={detail.receipt.sandbox} />}
      </Scroller>
      <div className="review-main" onWheelCapture={release} onPointerDownCapture={release} onKeyDownCapture={release}>
        <div className="diff-toolbar row">
          <ActionButton
            action="previousFile"
            look="icon"
            icon={ChevronUp}
            disabled={current === 0}
            onPress={() => showFile(current - 1)}
          />
          <ActionButton
            action="nextFile"
            look="icon"
            icon={ChevronDown}
            disabled={current >= files.length - 1}
            onPress={() => showFile(current + 1)}
          />
          <span className="grow truncate muted small">
            File {current + 1} of {files.length} · {reveal(files[current]?.path ?? '')}
          </span>
          <ActionButton
            action="layout"
            look="quiet"
            icon={Columns2}
            aria-pressed={layout === 'split'}
            onPress={() => usePreference.setState({ layout: layout === 'split' ? 'unified' : 'split' })}
          />
        </div>
        <DiffView
          ref={diff}
          rows={rows}
          layout={layout}
          onScrolledTo={({ file }) => asked.current || setCurrent(file)}
        />
      </div>
    </div>
  );
}
