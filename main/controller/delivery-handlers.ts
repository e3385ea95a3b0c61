import type { Handlers } from '../../shared/api.ts';
import type { deliveryRequests } from '../../shared/delivery.ts';
import type { Desk } from './desk.ts';
import { makeBranch } from './review/branch.ts';
import { choose } from './review/branch-jobs.ts';
import { clearSteps, showStep } from './review/delivery.ts';

export function deliveryHandlers({ services, writes, stopping }: Desk): Handlers<keyof typeof deliveryRequests> {
  return {
    branch(request) {
      const chosen = choose(services.store.jobs, request.ids);
      const ids = chosen.jobs.map(({ receipt }) => receipt.id);
      showStep(services, ids, 'Checking the branch');
      return writes
        .take(() => makeBranch(services, chosen, request, stopping), chosen.jobs[0].receipt.repo)
        .finally(() => clearSteps(services, ids));
    },
  };
}
