import type { ReactNode } from 'react';
import { forecastText } from '../../shared/forecast.ts';
import { reveal } from '../../shared/format.ts';
import { useQuery } from '../state/use-query.ts';
import { useSettled } from './use-settled.ts';

/** What to expect of a task, before it is handed over. A model that cannot be had is reported on submitting. */
export function ForecastLine({ model, repo }: { model: string | undefined; repo: string }): ReactNode {
  const folder = useSettled(repo.trim());
  const { data, problem } = useQuery(
    'forecast',
    { model, repo: folder || undefined },
    ({ type }) => type === 'changed',
  );
  return data && !problem && <p className="muted small">{reveal(forecastText(data))}</p>;
}
