import type { Handlers } from '../../shared/api.ts';
import type { batchRequests } from '../../shared/batches.ts';
import type { Desk } from './desk.ts';

export function batchHandlers(_desk: Desk): Handlers<keyof typeof batchRequests> {
  return {};
}
