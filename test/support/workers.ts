import { availableParallelism } from 'node:os';

/** Tests spend a part of their time waiting, so one more runs than there are cores. More than four crowd a laptop. */
export const WORKERS = Math.min(availableParallelism() + 1, 4);
