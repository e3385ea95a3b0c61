// A small model that is shown its own wrong answer writes it again. A fresh try is likelier to differ, and costs no
// reading, since the server still holds the prompt.
import type { Prompt } from '../models/model.ts';
import type { Attempt, Outcome } from './attempt.ts';
import { endings } from './endings.ts';
import type { Excerpt } from './excerpt.ts';
import { askForFix, END_OF_CODE } from './instructions.ts';
import { parseReply } from './reply/parse.ts';
import { Toolbox } from './tools/toolbox.ts';
import type { Workspace } from './workspace.ts';

/** Asks for a fix again and again, each time from `start`, until one is green or the model's meter says no more. */
export async function sampleFixes(
  attempt: Attempt,
  start: Workspace,
  opening: Prompt,
  shown: Excerpt[],
): Promise<Outcome> {
  const { task, model, judge, emit, signal } = attempt;
  const writable = await Promise.all(shown.map(async ({ path }) => !(await judge.scope.refusal(path))));
  // One file needs one code block, and what follows that is talk.
  let stop = writable.filter(Boolean).length === 1 ? END_OF_CODE : undefined;
  const tried = new Set([start.fingerprint]);
  for (let sample = 0, toolCalls = 0; ; sample++) {
    signal.throwIfAborted();
    const messages = opening.messages.map((message) =>
      message.role === 'user' ? { ...message, content: `${message.content}\n${askForFix(sample)}` } : message,
    );
    const reply = await model.ask({ ...opening, messages, stop, sample });
    // A thought may hold code blocks too.
    if (reply.reasoning || reply.text.includes('<think')) stop = undefined;
    if (reply.end !== 'stop') continue;
    const workspace = start.copy();
    const { steps } = parseReply(reply, (path) => workspace.has(path), true);
    toolCalls += steps.length;
    if (toolCalls > task.limits.tool_calls)
      return { done: false, reason: endings.toolCallsSpent(task.limits.tool_calls) };
    const { gaveUp } = await new Toolbox(attempt, workspace, shown).run(steps);
    const isNew = tried.size < tried.add(workspace.fingerprint).size;
    if (isNew && (await judge.check(workspace.overlay, signal)).green)
      return { done: true, overlay: workspace.overlay };
    if (gaveUp !== null) return { done: false, reason: endings.gaveUp(gaveUp) };
    if (!isNew) emit({ type: 'note', message: 'The reply held no new change.' });
  }
}
