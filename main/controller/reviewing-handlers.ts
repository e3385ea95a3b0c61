import type { Handlers } from '../../shared/api.ts';
import type { reviewingRequests } from '../../shared/reviewing.ts';
import type { Desk } from './desk.ts';

export function reviewingHandlers(_desk: Desk): Handlers<keyof typeof reviewingRequests> {
  return {};
}
