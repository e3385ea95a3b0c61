import type { FrozenTask } from '../../../shared/task.ts';
import type { Snapshot } from '../../platform/tree.ts';
import type { Reach } from '../scope/commands.ts';

export interface Project {
  task: Pick<FrozenTask, 'objective' | 'write' | 'targets'>;
  snapshot: Snapshot;
  reach: Reach;
}

export function mentions(text: string, name: string): boolean {
  const words = (value: string): string => ` ${value.toLowerCase().replace(/[^a-z0-9]+/g, ' ')} `;
  return words(text).includes(words(name));
}
