// What the scripted model says to each kind of agent: the fewest replies that reach a fix whose tests were run.
import { block, CHECK } from '../../test/support/example.ts';
import type { ScriptedReply } from '../../test/support/scripted-model.ts';
import { CLAIM, requestFor, type Task } from './tasks.ts';

/**
 * For an agent with a shell. The model guesses the right files, reads only those, and never looks at the tests or
 * their failure. One command then edits and checks, which is a request fewer than with the agent's own edit tool.
 */
export function shellRoute(task: Task, name: string, more: object = {}): ScriptedReply[] {
  const shell = (command: string) => ({ calls: [{ name, arguments: { command, ...more } }] });
  const edits = task.edits.map(({ path, before, after }) => {
    const line = task.files[path].split('\n').indexOf(before) + 1;
    return `sed -i '${line}c\\${after}' ${path}`;
  });
  return [shell(`cat ${requestFor(task).write.join(' ')}`), shell([...edits, CHECK].join(' && ')), CLAIM];
}

export function wholeFileRoute({ files, edits }: Task): ScriptedReply[] {
  const listings = edits.map(
    ({ path, before, after }) => `${path}\n\`\`\`\n${files[path].replace(`${before}\n`, `${after}\n`)}\`\`\`\n`,
  );
  return [`${CLAIM}\n\n${listings.join('\n')}`];
}

/** The model edits only code that it was shown, so a file missing from the prompt costs a request to read it. */
export function blockRoute({ edits }: Task, prompt: string): ScriptedReply {
  const unseen = edits.filter(({ before }) => !prompt.includes(before));
  if (unseen.length > 0) return unseen.map(({ path }) => `READ ${path}`).join('\n');
  return `${edits.map(({ path, before, after }) => block(path, before, after)).join('')}${CLAIM}`;
}
