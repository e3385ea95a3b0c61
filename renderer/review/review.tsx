import './review.css';
import './diff.css';
import './code.css';
import { type ReactNode, useMemo } from 'react';
import { create } from 'zustand';
import type { JobDetail } from '../../shared/api.ts';
import type { View } from '../../shared/reviewing.ts';
import { BY_DOCK, call } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Choice } from '../ui/choice.tsx';
import { Problem } from '../ui/problem.tsx';
import { AnswerReview } from './answer.tsx';
import { Caveats } from './caveats.tsx';
import { Changes } from './changes.tsx';
import { DecisionBar } from './decision-bar.tsx';
import type { Shown } from './reading.ts';

const VIEWS: Record<View, [title: string, meaning: string]> = {
  all: ['All changes', ''],
  since: ['Since the last review', 'Only what differs from the earlier candidate. A decision is about all changes.'],
  'left-out': ['Left out', 'None of this is in the candidate.'],
};

/** By job and candidate. */
const useViews = create<Record<string, View | undefined>>(() => ({}));

interface Props {
  detail: JobDetail;
  /** Behind another tab it draws nothing, so that no key reaches it, but keeps the diff that it has read. */
  isShown: boolean;
}

/** A candidate and, beneath it, the decision on that very candidate. */
export function Review({ detail, isShown }: Props): ReactNode {
  const { answer } = detail.receipt;
  if (answer === null) return <PatchReview detail={detail} isShown={isShown} />;
  return isShown && <AnswerReview detail={detail} answer={answer} />;
}

function PatchReview({ detail, isShown }: Props): ReactNode {
  const { id, candidate, review } = detail.receipt;
  const key = `${id} ${candidate?.hash}`;
  const chosen = useViews((views) => views[key] ?? 'all');
  const { data, asked, problem } = useQuery('changes', { id, view: chosen });
  const [hash, view = 'all'] = [data?.hash, asked.view];
  const shown = useMemo((): Shown | null => (hash ? { id, hash, view } : null), [id, hash, view]);
  if (!isShown) return null;
  if (!data || !shown) return <div className="page grow">{problem && <Problem reason={problem} />}</div>;

  const mayRestore = data.views.includes('left-out') && review === 'pending';
  return (
    <>
      {detail.evidence && <Caveats evidence={detail.evidence} />}
      {data.views.length > 1 && (
        <div className="views row">
          <Choice<View>
            label="What the diff shows"
            options={Object.fromEntries(data.views.map((each) => [each, VIEWS[each][0]]))}
            value={chosen}
            onChange={(next) => useViews.setState({ [key]: next })}
          />
          <p className="grow muted small">{VIEWS[view][1]}</p>
          {mayRestore && (
            <Button
              decisive
              label="Bring back the whole patch"
              onPress={() => call('restoreWhole', { id, hash: shown.hash, by: BY_DOCK })}
            />
          )}
        </div>
      )}
      {problem && <Problem reason={problem} />}
      <Changes key={view} shown={shown} files={data.files} detail={detail} />
      {view !== 'left-out' && <DecisionBar job={detail.receipt} shownHash={shown.hash} />}
    </>
  );
}
