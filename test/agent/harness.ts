import type { Head, MeteredModel, Shell } from '../../main/agent/attempt.ts';
import { runAttempt } from '../../main/agent/index.ts';
import type { Judge } from '../../main/judge/judge.ts';
import type { Prompt, Reply } from '../../main/models/model.ts';
import { matcher } from '../../main/platform/globs.ts';
import type { Overlay, Snapshot } from '../../main/platform/tree.ts';
import { samplerFor } from '../../main/strategies/sample.ts';
import type { JobEvent } from '../../shared/events.ts';
import { Fault } from '../../shared/fault.ts';
import { type Profile, profileSchema } from '../../shared/models.ts';
import { type FrozenTask, type Kind, taskSchema } from '../../shared/task.ts';
import { snapshotOf, type TestFiles } from '../support/repo.ts';

export type Scripted = string | Partial<Reply>;

export function block(path: string, before: string, after: string): string {
  const lines = [path, '<<<<<<< SEARCH', before, '=======', after, '>>>>>>> REPLACE'];
  return `${lines.filter(Boolean).join('\n')}\n`;
}

export function calls(...list: [name: string, args: unknown][]): Partial<Reply> {
  return { calls: list.map(([name, args]) => ({ id: '', name, arguments: args })) };
}

export function taskOf(fields: object = {}): FrozenTask {
  const { held_out, ...task } = taskSchema.parse({ objective: 'Make it right.', ...fields });
  return { ...task, checks: [['check']], ...(held_out && { held_out: { files: held_out.files, checks: [] } }) };
}

export function profileOf(settings: Partial<Profile> = {}): Profile {
  const defaults = profileSchema.parse({ backend: 'openai', model: 'scripted' });
  return { ...defaults, name: 'scripted', edit_form: 'blocks', context: 32_768, max_output: 4096, ...settings };
}

/** Gives its replies in order, keeps the prompts, and like the controller's meter throws once they are spent. */
export function scriptedModel(replies: Scripted[], profile = profileOf()): MeteredModel & { prompts: Prompt[] } {
  const prompts: Prompt[] = [];
  return {
    prompts,
    profile,
    room: profile.context - profile.max_output - 1024,
    readingSpeed: null,
    left: () => ({ requests: 60 - prompts.length, ms: 1_800_000 }),
    async askSeveral(prompt) {
      return [await this.ask(prompt)];
    },
    countTokens: async (prompt) => Math.ceil(JSON.stringify(prompt).length / 3),
    async ask(prompt) {
      if ((await this.countTokens(prompt)) > this.room) throw new Fault('context-full', 'model', 'It is full.', '');
      const reply = replies[prompts.push(structuredClone(prompt)) - 1];
      if (reply === undefined) throw new Fault('requests-spent', 'model', 'The script is over.', '');
      const usage = { input_tokens: null, cached_input_tokens: null, output_tokens: null };
      const given = typeof reply === 'string' ? { text: reply } : reply;
      return { end: 'stop', text: '', reasoning: '', calls: [], error: null, usage, ...given };
    },
  };
}

export interface Play {
  files: TestFiles | Snapshot;
  replies?: Scripted[];
  task?: object;
  kind?: Kind;
  profile?: Partial<Profile>;
  report?: string;
  executed?: Judge['executed'];
  readingSpeed?: number;
  /** A red try's is 1. */
  baselineDistance?: number;
  head?: Head;
  shell?: Shell;
  sentBack?: Overlay;
  /** The judge's wish for a green tree. */
  wish?: (changed: Record<string, string | null>) => string | undefined;
  wasWished?: boolean;
  sideEffects?: (changed: Record<string, string | null>) => object[];
  /** What is remembered of the model's habits. It is changed in place. */
  habit?: { score: number };
  /** Of a red try. */
  failure?: (changed: Record<string, string | null>) => string;
  distance?: (changed: Record<string, string | null>) => number;
  /** Stands in for the checks, given the text of the changed files. By default any change is green. */
  green?: (changed: Record<string, string | null>) => boolean;
}

const LESSON = /(\nYou can (also reply|read, search)[\s\S]*?)?\nYou have at most \d+ more replies and .*/;

const isTest = (path: string): boolean => /(^|\/)(tests?\/|test_)|[._](test|spec)\./.test(path);

function textOf(overlay: Overlay): Record<string, string | null> {
  return Object.fromEntries([...overlay].map(([path, file]) => [path, file ? file.bytes.toString() : null]));
}

/** Runs the real loop on a real snapshot. */
export async function play({ files, replies = [], kind = 'fix', green = () => true, ...rest }: Play) {
  const snapshot =
    files.files instanceof Object && 'barred' in files ? (files as Snapshot) : await snapshotOf(files as TestFiles);
  const task = taskOf(rest.task);
  const model = scriptedModel(replies, profileOf(rest.profile));
  const events: JobEvent[] = [];
  const checked: Overlay[] = [];
  const writable = matcher(task.write.length > 0 ? task.write : ['.']);
  const refusal = async (path: string) =>
    !writable(path) || (isTest(path) && snapshot.files.has(path)) ? `${path} is protected.` : null;
  const habit = rest.habit ?? { score: 0 };
  const memory = { load: () => habit.score, save: (score: number) => Object.assign(habit, { score }) };
  const outcome = await runAttempt(
    {
      task,
      snapshot,
      head: rest.head ?? null,
      sentBack: rest.sentBack,
      asked: { wish: rest.wasWished ?? false, sideEffects: false },
      model: Object.assign(model, { readingSpeed: rest.readingSpeed ?? null }),
      shell: rest.shell,
      judge: {
        kind,
        mayWriteTests: true,
        scope: { refusal, isTest, isHidden: matcher(task.held_out?.files ?? []) },
        baselineReport: rest.report ?? '',
        executed: rest.executed ?? (async () => new Map()),
        baselineDistance: rest.baselineDistance ?? 1,
        async verify(overlay) {
          const side_effects = rest.sideEffects?.(textOf(overlay)) ?? [];
          return {
            verification: 'passed',
            evidence: { flags: [], fixed: [], still_failing: [], behaviour: { side_effects, gaps: [] } },
          };
        },
        async check(overlay) {
          checked.push(overlay);
          const passed = green(textOf(overlay));
          if (passed) return { green: true, report: '', distance: 0, wish: rest.wish?.(textOf(overlay)) };
          return {
            green: false,
            report: rest.failure?.(textOf(overlay)) ?? `FAILED in run ${checked.length}`,
            distance: rest.distance?.(textOf(overlay)) ?? 1,
          };
        },
      },
      emit: (event) => events.push(event),
      signal: new AbortController().signal,
    },
    memory,
    samplerFor,
  ).catch((error) => {
    if (!(error instanceof Fault)) throw error;
    return { done: false as const, reason: error.reason };
  });
  const { prompts } = model;
  return {
    outcome,
    prompts,
    events,
    checked,
    code: outcome.done ? 'done' : outcome.reason.code,
    changed: outcome.done ? textOf(outcome.overlay) : {},
    leftOut: outcome.done ? outcome.leftOut : [],
    first: prompts[0]?.messages[1]?.content ?? '',
    /** What the model was told after each reply, without the second gear's lesson. */
    told: prompts.slice(1).map((prompt) => (prompt.messages.at(-1)?.content ?? '').replace(LESSON, '')),
  };
}
