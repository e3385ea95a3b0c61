import { parseDocument } from 'yaml';
import * as z from 'zod';
import { type Task, taskSchema } from '../../shared/task.ts';
import { badInput, badSyntax, readSource, validate } from './validate.ts';

/** One task or a list of them, as YAML or JSON. */
export async function readTaskFile(file: string): Promise<Task[]> {
  const source = await readSource(file, 'bad-task');
  if (!source) throw badInput({ name: file, code: 'bad-task' }, null, 'there is no such file', 'Check the path.');

  const document = parseDocument(source.text);
  const [error] = document.errors;
  if (error) {
    const cause = error.message.replace(/ at line \d+[\s\S]*/, '');
    const remedy = 'Indent with spaces, and put quotes around text that holds a colon.';
    throw badSyntax(source, error.linePos?.[0].line ?? 1, `this is not valid YAML or JSON (${cause})`, remedy);
  }
  const value: unknown = document.toJS();
  return validate(z.array(taskSchema).min(1), Array.isArray(value) ? value : [value ?? {}], source);
}
