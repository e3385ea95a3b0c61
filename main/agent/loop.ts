import type { Reason } from '../../shared/fault.ts';
import type { Reply } from '../models/model.ts';
import type { Feedback } from '../verify/judge.ts';
import type { Attempt, Outcome } from './attempt.ts';
import { type Answer, Conversation } from './conversation.ts';
import { endings } from './endings.ts';
import { howToEdit, howToFinish } from './instructions.ts';
import { openAttempt } from './opening.ts';
import { partialReply } from './partial-reply.ts';
import { parseReply, type Turn } from './reply/parse.ts';
import { sampleFixes } from './sampling.ts';
import { type Effects, Toolbox } from './tools/toolbox.ts';
import { Workspace } from './workspace.ts';

/** The attempt goes on with `answers`. A `setback` is why it ends if the model is out of recoveries. */
interface Continuation {
  turn: Pick<Turn, 'text' | 'calls'>;
  answers: Answer[];
  setback: Reason | null;
}

const REPEATING = 'You are repeating yourself. Try something different.';

/** Prose such as "The change is complete.", which is how many models finish whatever they were taught. */
function saysFinished(text: string): boolean {
  return (
    /\b(done|finished|completed?)\b/i.test(text) && !/\b(not|next|will|need|let me|once)\b|n't|'ll|```/i.test(text)
  );
}

/** What an attempt remembers between replies, and how it answers each. */
class Loop {
  readonly #attempt: Attempt;
  readonly #workspace: Workspace;
  readonly #toolbox: Toolbox;
  readonly #start: string;
  /** The checks' feedback on each tree that they ran on. */
  readonly #checked = new Map<string, Feedback>();
  #toolCalls = 0;
  #warned = false;

  constructor(attempt: Attempt, workspace: Workspace, toolbox: Toolbox) {
    this.#attempt = attempt;
    this.#workspace = workspace;
    this.#toolbox = toolbox;
    this.#start = workspace.fingerprint;
  }

  async answer(reply: Reply): Promise<Outcome | Continuation> {
    const { task, model, judge } = this.#attempt;
    // An abler model's code block is as likely a quotation or a sketch as an edit.
    const takesCode = model.profile.edit_form === 'functions';
    const turn = parseReply(reply, (path) => this.#workspace.has(path), takesCode);
    this.#toolCalls += turn.steps.length;
    if (this.#toolCalls > task.limits.tool_calls) {
      return { done: false, reason: endings.toolCallsSpent(task.limits.tool_calls) };
    }
    const effects = await this.#toolbox.run(turn.steps);
    const tree = this.#workspace.fingerprint;
    const revisited = effects.edited && (tree === this.#start || this.#checked.has(tree));
    const finishing = effects.finished || (turn.steps.length === 0 && saysFinished(turn.text));
    const feedback = tree === this.#start ? undefined : await this.#check(tree);
    if (feedback?.green && (judge.kind === 'fix' || (finishing && !effects.refusal && effects.gaveUp === null))) {
      return { done: true, overlay: this.#workspace.overlay };
    }
    if (effects.gaveUp !== null) return { done: false, reason: endings.gaveUp(effects.gaveUp) };

    const repeating = revisited || (!effects.edited && effects.repeated && !effects.learned);
    if (repeating && this.#warned) return { done: false, reason: endings.stuck() };
    if (repeating || effects.edited || effects.learned) this.#warned = repeating;

    const idle = !effects.edited && !effects.learned && !effects.repeated;
    const notes = [repeating ? REPEATING : ''];
    if (feedback?.green)
      notes.push(
        effects.refusal
          ? 'The checks pass, but not all was done.'
          : `The checks pass. ${howToFinish(model.profile.edit_form)}`,
      );
    else if (effects.edited) notes.push(feedback?.report ?? 'The files are as they were at the start.');
    else if (idle && !effects.refusal)
      notes.push(feedback ? 'The checks still fail.' : 'Nothing has changed yet.', howToEdit(model.profile.edit_form));
    const answers = [...effects.answers, ...notes.filter(Boolean).map((text) => ({ call: null, text }))];
    return { turn, answers, setback: idle ? whyIdle(effects, feedback) : null };
  }

  async #check(tree: string): Promise<Feedback> {
    const { judge, signal } = this.#attempt;
    const feedback = this.#checked.get(tree) ?? (await judge.check(this.#workspace.overlay, signal));
    this.#checked.set(tree, feedback);
    return feedback;
  }
}

function whyIdle({ refusal }: Effects, feedback: Feedback | undefined): Reason {
  if (refusal) return endings.refused(refusal);
  if (!feedback) return endings.noChange();
  return feedback.green ? endings.unfinished() : endings.stillFailing();
}

/** One try at a task. Faults of the model's meter or of the judge, and an abort, pass through. */
export async function runAttempt(attempt: Attempt): Promise<Outcome> {
  const { task, snapshot, head, model, judge, signal } = attempt;
  const workspace = new Workspace(snapshot, (path) => judge.scope.isHidden(path), head?.overlay);
  const { prompt, shown } = await openAttempt(attempt, workspace);
  if (model.profile.edit_form === 'functions' && judge.kind === 'fix')
    return sampleFixes(attempt, workspace, prompt, shown);
  const conversation = new Conversation(prompt);
  const loop = new Loop(attempt, workspace, new Toolbox(attempt, workspace, shown));
  for (let setbacks = 0; ; ) {
    signal.throwIfAborted();
    const reply = await model.ask(conversation.prompt);
    const partial = partialReply(reply, model.profile);
    const next = partial
      ? { turn: { text: '', calls: [] }, answers: [{ call: null, text: partial.note }], setback: partial.reason }
      : await loop.answer(reply);
    if ('done' in next) return next;
    if (next.setback && ++setbacks > task.limits.recoveries) return { done: false, reason: next.setback };
    if (!next.setback && !partial) setbacks = 0;
    conversation.add(next.turn, next.answers);
  }
}
