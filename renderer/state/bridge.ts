import type { Call } from '../../shared/api.ts';
import type { Outcome } from '../../shared/bridge.ts';
import { Fault } from '../../shared/fault.ts';
import type { Actor } from '../../shared/receipt.ts';

export const BY_DOCK: Actor = { via: 'dock' };

/** Turns a failure that crossed the bridge as a value back into a `Fault`. */
export function unwrap<T>(outcome: Outcome<T>): T {
  if (!outcome.ok) throw Fault.from(outcome.reason);
  return outcome.value;
}

export const call: Call = async (method, params) => unwrap(await window.understudy.call(method, params));
