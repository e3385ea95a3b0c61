import type { Emit } from '../../shared/events.ts';
import { Fault } from '../../shared/fault.ts';
import { plural } from '../../shared/format.ts';
import type { FrozenTask } from '../../shared/task.ts';
import type { Prompt } from '../models/model.ts';
import type { Snapshot } from '../platform/tree.ts';
import type { MeteredModel } from './attempt.ts';
import { type Context, fitContext } from './context/fit.ts';
import { visibleTo } from './context/named.ts';
import { Conversation } from './conversation.ts';
import { endings } from './endings.ts';
import { renderExcerpt } from './excerpt.ts';
import { partialReply } from './partial-reply.ts';
import { withoutThoughts } from './reply/parse.ts';

interface Question {
  task: FrozenTask;
  snapshot: Snapshot;
  model: MeteredModel;
  emit: Emit;
}

function promptFor({ objective, max_words }: FrozenTask, { excerpts, outline }: Context): Prompt {
  const limit = max_words ? `\nAnswer in at most ${plural(max_words, 'word')}.` : '';
  const parts = [...excerpts.map((excerpt) => renderExcerpt(excerpt)), outline, `Question: ${objective}${limit}`];
  const system = 'Answer the question from the files shown. If they do not hold the answer, say so.';
  return {
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: parts.filter(Boolean).join('\n\n') },
    ],
    tools: [],
  };
}

async function wholeAnswer(model: MeteredModel, conversation: Conversation): Promise<string> {
  for (;;) {
    const reply = await model.ask(conversation.prompt);
    const partial = partialReply(reply, model.profile);
    if (partial?.reason) throw Fault.from(partial.reason);
    if (partial) {
      conversation.add({ text: '', calls: [] }, [{ call: null, text: partial.note }]);
      continue;
    }
    const text = withoutThoughts(reply.text);
    if (!text) throw Fault.from(endings.noAnswer());
    return text;
  }
}

/** The advisory lane. An answer over `max_words` is sent back once to be shortened, and after that visibly cut. */
export async function answerQuestion({ task, snapshot, model, emit }: Question): Promise<string> {
  const clues = { task, report: '', changed: [], isTest: () => false, wantsTests: false };
  const { prompt } = await fitContext(visibleTo(task, snapshot), clues, { model, emit }, async (context) =>
    promptFor(task, context),
  );
  const conversation = new Conversation(prompt);
  const limit = task.max_words ?? Infinity;
  const firstExtraWord = (text: string): number | undefined => [...text.matchAll(/\S+/g)][limit]?.index;
  let answer = await wholeAnswer(model, conversation);
  if (firstExtraWord(answer) !== undefined && task.limits.requests !== 1) {
    conversation.add({ text: answer, calls: [] }, [
      { call: null, text: `Say that in at most ${plural(limit, 'word')}.` },
    ]);
    answer = await wholeAnswer(model, conversation).catch((error: unknown) => {
      const outOfRoom = error instanceof Fault && /^context-full$|-spent$/.test(error.reason.code);
      if (outOfRoom) return answer;
      throw error;
    });
  }
  const cut = firstExtraWord(answer);
  if (cut === undefined) return answer;
  emit({ type: 'note', message: `The answer was cut to ${plural(limit, 'word')}; the log has all of it.` });
  return `${answer.slice(0, cut).trimEnd()}…`;
}
