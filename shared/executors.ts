import { oneOf } from './fields.ts';

/** What may drive a model: Understudy's own loop, or an outside agent. */
export const EXECUTOR_TITLES = { native: "Understudy's own loop", openhands: 'OpenHands', opencode: 'OpenCode' };

export const executorSchema = oneOf(['native', 'openhands', 'opencode']);

export type Executor = keyof typeof EXECUTOR_TITLES;
export type OutsideExecutor = Exclude<Executor, 'native'>;

/** Our own loop also ends when it makes no progress. Of an outside agent we cannot tell. */
const USUAL_REQUESTS = { native: 60, outside: 40 };

export function outsideExecutorOf(profile: { executor?: Executor } | null): OutsideExecutor | undefined {
  return profile?.executor === 'native' ? undefined : profile?.executor;
}

/** The requests that one attempt on this profile may make. */
export function requestLimit(limits: { requests?: number }, profile: { executor?: Executor } | null): number {
  return limits.requests ?? USUAL_REQUESTS[outsideExecutorOf(profile) ? 'outside' : 'native'];
}
