import { Fault, type Reason } from '../../shared/fault.ts';
import type { Feedback } from '../judge/judge.ts';
import type { Reply } from '../models/model.ts';
import { type Attempt, endsOnGreen, type Outcome } from './attempt.ts';
import { endings } from './endings.ts';
import { type ChooseSampler, Exchange } from './exchange.ts';
import { conductOf, Habit, type HabitMemory } from './habit.ts';
import { howToDecline, howToEdit, howToFinish } from './instructions.ts';
import { partialReply } from './partial-reply.ts';
import { parseReply, type Turn } from './reply/parse.ts';
import { meantPath } from './tools/paths.ts';
import type { Effects } from './tools/toolbox.ts';
import { Tries } from './tries.ts';
import { Workspace } from './workspace.ts';

const REPEATING = 'You are repeating yourself. Try something different.';
const NOT_KEPT = 'That code block did not help, so it was taken out again.';

/** Prose such as "The change is complete.", which is how many models finish whatever they were taught. */
function saysFinished(text: string): boolean {
  return (
    /\b(done|finished|completed?)\b/i.test(text) && !/\b(not|next|will|need|let me|once)\b|n't|'ll|```/i.test(text)
  );
}

/** What came of one reply. */
interface Round {
  turn: Turn;
  effects: Effects;
  /** On the files as the reply left them. Undefined while they hold no work. */
  feedback: Feedback | undefined;
  /** The model says that the work is complete. */
  finishes: boolean;
  /** It brought the files to a state that they had been in before. */
  revisited: boolean;
}

/** What an attempt remembers between replies, and how it answers each. */
class Loop {
  readonly #attempt: Attempt;
  readonly #workspace: Workspace;
  readonly #tries: Tries;
  readonly #habit: Habit;
  /** How far from green the changes that stand are. */
  #distance: number;
  #toolCalls = 0;
  #setbacks = 0;
  #warned = false;

  constructor(attempt: Attempt, workspace: Workspace, tries: Tries, habit: Habit) {
    this.#attempt = attempt;
    this.#workspace = workspace;
    this.#tries = tries;
    this.#habit = habit;
    this.#distance = attempt.judge.baselineDistance;
  }

  /** Returns why it stopped short, or null once the work is done. */
  async run(choose: ChooseSampler): Promise<Reason | null> {
    const { model, signal } = this.#attempt;
    let exchange = await Exchange.open(this.#attempt, this.#workspace, this.#habit.form, choose);
    for (;;) {
      signal.throwIfAborted();
      const reply = await model.ask(exchange.prompt);
      exchange.heard(reply);
      const partial = partialReply(reply, model.profile);
      if (partial) {
        if (partial.reason && !exchange.samples && this.#isLastSetback()) return partial.reason;
        exchange.askAfresh([partial.note]);
        continue;
      }

      const round = await this.#play(reply, exchange);
      const { effects, feedback } = round;
      const changed = effects.changed.length > 0;
      const ledOn = effects.learned || (changed && !round.revisited && this.#isNearer(feedback));
      const switches = !ledOn && exchange.form !== 'functions' && this.#habit.form === 'functions';
      const isGuess = changed && effects.edits.every((edit) => edit.name === 'write_code' && !edit.isLabelled);
      const isTakenBack = exchange.samples
        ? !feedback?.green
        : !ledOn && (switches || (isGuess && exchange.form !== 'functions'));
      if (isTakenBack) exchange.toolbox.undo();
      else this.#keep(round);

      if (!isTakenBack && this.#isDone(round)) {
        if (this.#askWish(round, exchange)) continue;
        return null;
      }
      // A new opening would ask for the finished work again.
      if (switches && this.#tries.hasFinished) return endings.unfinished();
      if (effects.gaveUp !== null) return endings.gaveUp(effects.gaveUp);
      const ending = this.#answer(round, exchange, isTakenBack);
      if (ending) return ending;
      if (switches) exchange = await Exchange.open(this.#attempt, this.#workspace, 'functions', choose);
    }
  }

  /** Carries the reply out, and runs the checks on what it leaves. */
  async #play(reply: Reply, { toolbox, form }: Exchange): Promise<Round> {
    const { task, model, emit } = this.#attempt;
    const turn = parseReply(reply, (path) => this.#workspace.has(meantPath(this.#workspace, path)));
    this.#toolCalls += turn.steps.length;
    if (this.#toolCalls > task.limits.tool_calls) throw Fault.from(endings.toolCallsSpent(task.limits.tool_calls));
    const effects = await toolbox.run(turn.steps);
    const conduct = form === 'blocks' ? conductOf(turn, effects) : null;
    if (conduct) this.#habit.note(conduct);
    if (conduct && this.#habit.form === 'functions') {
      const message = `${model.profile.name} does not keep to edit blocks, and from now on is asked for whole functions.`;
      emit({ type: 'note', message });
    }
    const revisited = effects.edits.length > 0 && !this.#tries.isNew;
    const finishes =
      effects.gaveUp === null && (effects.finished || (turn.steps.length === 0 && saysFinished(turn.text)));
    return {
      turn,
      effects,
      finishes,
      revisited,
      feedback: await this.#tries.check(finishes || this.#tries.hasFinished),
    };
  }

  /** Under 1, no test fails, and all that is missing is something such as a new test. */
  #isNearer(feedback: Feedback | undefined): boolean {
    return feedback !== undefined && (feedback.green || feedback.distance < Math.max(1, this.#distance));
  }

  #keep({ effects, feedback }: Round): void {
    this.#tries.keep(effects, feedback);
    this.#distance = feedback?.distance ?? this.#attempt.judge.baselineDistance;
  }

  /** Green ends a fix unless the reply shows that there is more to it. Other work is green from the start. */
  #isDone({ effects, feedback, finishes }: Round): boolean {
    if (!feedback?.green || effects.refused.length > 0) return false;
    return finishes || (endsOnGreen(this.#attempt) && !effects.looksOn);
  }

  /** Asks a model that has finished for what would prove its work, if the job has not asked yet. */
  #askWish({ turn, effects, feedback }: Round, exchange: Exchange): boolean {
    const { wish, emit } = this.#attempt;
    if (!feedback?.wish || wish.isAsked || effects.gaveUp !== null) return false;
    wish.isAsked = true;
    this.#setbacks = 0;
    this.#tries.standBy(true);
    emit({ type: 'note', message: 'No test shows the change, so the model is asked once whether one fits.' });
    exchange.goOn(turn, [...effects.answers, { call: null, text: `${feedback.wish} ${howToDecline(exchange.form)}` }]);
    return true;
  }

  /** Tells the model what came of its reply, or returns why the attempt ends instead. */
  #answer(round: Round, exchange: Exchange, isTakenBack: boolean): Reason | null {
    const { turn, effects, feedback, revisited } = round;
    const [edited, refusal] = [effects.changed.length > 0, effects.refused.at(-1)?.why];
    const idle = !edited && !revisited && !effects.learned && !effects.repeated;
    if (!idle) this.#setbacks = 0;
    else if ((refusal || !exchange.samples) && this.#isLastSetback()) return whyIdle(refusal, feedback);
    if (exchange.samples && isTakenBack) {
      if (!edited || revisited) this.#attempt.emit({ type: 'note', message: 'The reply held no new change.' });
      exchange.askAfresh([]);
      return null;
    }

    const repeating = revisited || (!edited && effects.repeated && !effects.learned);
    if (repeating && this.#warned) return endings.stuck();
    if (repeating || edited || effects.learned) this.#warned = repeating;
    const standing = { idle, isTakenBack, isRevision: this.#attempt.sentBack !== undefined };
    const notes = [repeating ? REPEATING : '', ...notesOn(round, exchange, standing)].filter(Boolean);
    if (idle && exchange.form === 'functions')
      exchange.askAfresh([...effects.answers.map(({ text }) => text), ...notes]);
    else exchange.goOn(turn, [...effects.answers, ...notes.map((text) => ({ call: null, text }))]);
    return null;
  }

  #isLastSetback(): boolean {
    return ++this.#setbacks > this.#attempt.task.limits.recoveries;
  }
}

function notesOn(
  { effects, feedback }: Round,
  { form }: Exchange,
  { idle, isTakenBack, isRevision }: Record<'idle' | 'isTakenBack' | 'isRevision', boolean>,
): string[] {
  const [edited, refused] = [effects.changed.length > 0, effects.refused.length > 0];
  if (edited && isTakenBack) return [feedback?.report ?? '', NOT_KEPT, howToEdit(form)];
  if (feedback?.green)
    return [`The checks pass${refused ? ', but not all was done' : ''}. ${howToFinish(form, isRevision)}`];
  if (edited) return [feedback?.report ?? 'The files are as they were at the start.'];
  if (!idle || refused) return [];
  const unchanged = isRevision ? 'Nothing has changed since the reviewer sent this back.' : 'Nothing has changed yet.';
  return [feedback ? 'The checks still fail.' : unchanged, howToEdit(form)];
}

function whyIdle(refusal: string | undefined, feedback: Feedback | undefined): Reason {
  if (refusal) return endings.refused(refusal);
  if (!feedback) return endings.noChange();
  return feedback.green ? endings.unfinished() : endings.stillFailing();
}

/** One try at a task. Until the model has finished, a cancel passes through, as does any fault that is not its own. */
export async function runAttempt(attempt: Attempt, memory: HabitMemory, choose: ChooseSampler): Promise<Outcome> {
  const { snapshot, head, model, judge, signal } = attempt;
  const workspace = new Workspace(snapshot, (path) => judge.scope.isHidden(path), head?.overlay);
  const [tries, habit] = [new Tries(attempt, workspace), new Habit(model.profile, memory)];
  const taught = habit.form;
  const reason = await new Loop(attempt, workspace, tries, habit).run(choose).catch((error: unknown) => {
    const cause: unknown = signal.aborted ? signal.reason : error;
    if (!(cause instanceof Fault)) throw error;
    const { blame, code } = cause.reason;
    if (blame === 'model' || code === 'stream-broken' || tries.hasFinished) return cause.reason;
    throw error;
  });
  if (!reason) return tries.done();
  const kept = tries.fallBack(reason);
  if (!kept && taught === 'functions' && reason.blame === 'model') habit.reconsider();
  return kept ?? { done: false, reason };
}
