import { type Task, taskSchema } from '../../shared/task.ts';
import { badInput, readSource, validate } from './validate.ts';
import { readItems } from './yaml.ts';

/** One task, a list of them or several documents, as YAML or JSON. */
export async function readTaskFile(file: string): Promise<Task[]> {
  const source = await readSource(file, 'bad-task');
  if (!source) throw badInput({ name: file, code: 'bad-task' }, null, 'there is no such file', 'Check the path.');
  const items = readItems(source, 'objective');
  if (items.length === 0) throw badInput(source, null, 'objective is missing', 'Write a task in it.');
  return items.map((item) => validate(taskSchema, item.value, item.source));
}
