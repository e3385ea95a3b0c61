import type { Results } from '../../shared/api.ts';
import type { Reason } from '../../shared/fault.ts';
import { useQuery } from '../state/use-query.ts';

export function useModels(): { data: Results['models'] | null; problem: Reason | null } {
  return useQuery(
    'models',
    {},
    (push) =>
      (push.type === 'changed' && push.what === 'models') ||
      (push.type === 'event' && push.event.type === 'model-loaded'),
  );
}
