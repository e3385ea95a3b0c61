import { Fault } from '../../../shared/fault.ts';

interface Linked {
  name?: string;
  after: string[];
}

/** The tasks with every parent before its children. Refuses a cycle, and a name that is used twice. */
export function parentsFirst<T extends Linked>(tasks: T[]): T[] {
  const byName = new Map<string, T>();
  for (const task of tasks) {
    if (task.name === undefined) continue;
    if (byName.has(task.name))
      throw new Fault('bad-task', 'task', `Two tasks are named "${task.name}".`, 'Rename one.');
    byName.set(task.name, task);
  }

  const ordered = new Set<T>();
  const visit = (task: T, trail: T[]): void => {
    if (ordered.has(task)) return;
    if (trail.includes(task)) {
      const cycle = [...trail.slice(trail.indexOf(task)), task].map(({ name }) => name).join(' → ');
      throw new Fault(
        'cycle',
        'task',
        `These tasks wait for each other: ${cycle}.`,
        'Remove one of them from an "after".',
      );
    }
    for (const parent of task.after.flatMap((name) => byName.get(name) ?? [])) visit(parent, [...trail, task]);
    ordered.add(task);
  };
  for (const task of tasks) visit(task, []);
  return [...ordered];
}
