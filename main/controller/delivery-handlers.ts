import type { Handlers } from '../../shared/api.ts';
import type { deliveryRequests } from '../../shared/delivery.ts';
import type { Desk } from './desk.ts';
import { makeBranch } from './review/branch.ts';
import { clearSteps } from './review/delivery.ts';

export function deliveryHandlers({ services, writes, stopping }: Desk): Handlers<keyof typeof deliveryRequests> {
  return {
    branch(request) {
      const [repo] = request.ids.map((id) => services.store.jobs.receipt(id).repo);
      const make = () => makeBranch(services, request, stopping).finally(() => clearSteps(services, request.ids));
      return writes.take(make, repo);
    },
  };
}
