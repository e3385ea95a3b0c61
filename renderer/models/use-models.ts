import type { Results } from '../../shared/api.ts';
import type { Reason } from '../../shared/fault.ts';
import { useQuery } from '../state/use-query.ts';

export function useModels(): { data: Results['models'] | null; problem: Reason | null; reload(): Promise<void> } {
  return useQuery('models', {}, (push) => push.type === 'changed' && push.what === 'models');
}
