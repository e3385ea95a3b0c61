export { runBaseline } from './baseline.ts';
export { judgeMerged } from './merged.ts';
export { runChecks } from './run-checks.ts';
export { isObeyedByHost } from './scope/names.ts';
export { findMasks } from './secrets.ts';
export { BASELINE_SECONDS } from './time-limit.ts';
