import type { Handlers } from '../../shared/api.ts';
import type { deliveryRequests } from '../../shared/delivery.ts';
import type { Desk } from './desk.ts';

export function deliveryHandlers(_desk: Desk): Handlers<keyof typeof deliveryRequests> {
  return {};
}
