import type { Reason } from '../../shared/fault.ts';

const BAD_INPUT = /^(bad|unknown|no)-|-required$|^(wrong-hash|not-local|remote-sandbox|needs-consent)$/;

/** 2 when the command could never have worked as given, 1 when it was sound but is not done. */
export function exitStatusOf({ code, blame }: Reason): 1 | 2 {
  return code !== 'conflict' && (blame === 'task' || BAD_INPUT.test(code)) ? 2 : 1;
}
