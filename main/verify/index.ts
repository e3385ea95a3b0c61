export { runBaseline } from './baseline.ts';
export { recheck, runChecks } from './recheck.ts';
export { isObeyedByHost } from './scope/names.ts';
