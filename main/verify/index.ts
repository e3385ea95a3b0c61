export { runBaseline } from './baseline.ts';
export { recheck, runChecks } from './recheck.ts';
export { isObeyedByHost } from './scope/names.ts';
export { findMasks } from './secrets.ts';
export { BASELINE_SECONDS } from './time-limit.ts';
