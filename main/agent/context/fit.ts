import type { Emit } from '../../../shared/events.ts';
import { Fault, type Reason } from '../../../shared/fault.ts';
import { formatBytes, formatCount } from '../../../shared/format.ts';
import type { Profile } from '../../../shared/models.ts';
import type { FrozenTask } from '../../../shared/task.ts';
import type { Prompt } from '../../models/model.ts';
import { matcher } from '../../platform/globs.ts';
import type { Snapshot } from '../../platform/tree.ts';
import type { MeteredModel } from '../attempt.ts';
import { promptRoom } from '../attempt.ts';
import { type Excerpt, isBinary, isWhole, linesOf, MAX_FILE_BYTES, whole } from '../excerpt.ts';
import { Workspace } from '../workspace.ts';
import { type Clues, findLeads } from './leads.ts';
import { outline } from './outline.ts';
import { pack } from './pack.ts';

export interface Context {
  excerpts: Excerpt[];
  outline: string;
  /** Every file is shown whole. */
  complete: boolean;
}

/** What is shown unasked, however large the context: more costs more time than a later read. */
const MAX_FOUND_BYTES = 9000;
/** A model that writes whole functions does not read on, so it gets the likeliest code and nothing else. */
const LEAN_FOUND_BYTES = 3000;
const MAX_OUTLINE_BYTES = 600;
/** The rest of the room is for the replies and results that follow. */
const FIRST_PROMPT_SHARE = 0.7;
/** More than code averages with any common tokenizer, so what this refuses really cannot fit. */
const MOST_BYTES_PER_TOKEN = 4.5;

/** The tree without the task's held-out files, for where there is no judge to say what is hidden. */
export function visibleTo(task: FrozenTask, snapshot: Snapshot): Workspace {
  return new Workspace(snapshot, matcher(task.held_out?.files ?? []));
}

/** The `context` files, whole. Stops reading once they are past `most` bytes, since they cannot be sent then. */
async function namedFiles(
  workspace: Workspace,
  task: FrozenTask,
  most: number,
): Promise<{ excerpts: Excerpt[]; skipped: string[]; bytes: number }> {
  const named = { excerpts: [] as Excerpt[], skipped: [] as string[], bytes: 0 };
  for (const path of workspace.matching(task.context)) {
    if (named.bytes > most) break;
    const { size = 0, mode } = workspace.stat(path) ?? {};
    const bytes = size > MAX_FILE_BYTES ? null : await workspace.read(path);
    if (mode === 'symlink' || (bytes && isBinary(bytes))) {
      named.skipped.push(path);
      continue;
    }
    named.bytes += bytes ? size + path.length : Math.max(size, most + 1);
    const lines = bytes ? linesOf(bytes) : [];
    named.excerpts.push({ path, lines, ranges: [whole(lines)] });
  }
  return named;
}

function tooLarge(bytes: number, room: number, { name }: Profile): Reason {
  return {
    code: 'too-large',
    blame: 'task',
    message: `The objective and its context files come to ${formatBytes(bytes)} or more, and the model "${name}" has room for ${formatCount(Math.max(room, 0))} tokens.`,
    remedy: 'Name fewer or smaller files, or choose a model with a larger context.',
  };
}

/** Whether what the task names outright could fit at all. Files to `write` do not count: they are shown by range. */
export async function checkFit(task: FrozenTask, snapshot: Snapshot, profile: Profile): Promise<Reason | null> {
  const room = promptRoom(profile);
  const most = room * MOST_BYTES_PER_TOKEN;
  const named = await namedFiles(visibleTo(task, snapshot), task, most);
  const bytes = named.bytes + Buffer.byteLength(task.objective);
  return bytes > most ? tooLarge(bytes, room, profile) : null;
}

async function readNamed(workspace: Workspace, task: FrozenTask, model: MeteredModel, emit: Emit): Promise<Excerpt[]> {
  const most = model.room * MOST_BYTES_PER_TOKEN;
  const { excerpts, skipped, bytes } = await namedFiles(workspace, task, most);
  if (bytes > most) throw Fault.from(tooLarge(bytes, model.room, model.profile));
  const missing = task.context.filter((glob) => workspace.matching([glob], 1).length === 0);
  if (task.lane === 'advisory' && (missing.length > 0 || (task.context.length > 0 && excerpts.length === 0))) {
    const message = `No text file matches ${(missing.length > 0 ? missing : task.context).join(', ')}.`;
    throw new Fault(
      'no-context',
      'task',
      message,
      "Name files from the repository's root. Ignored files and secrets are never shown.",
    );
  }
  if (missing.length > 0) emit({ type: 'note', message: `No file matches the context ${missing.join(', ')}.` });
  if (skipped.length > 0)
    emit({ type: 'note', message: `Not text files, so not shown: ${skipped.slice(0, 10).join(', ')}.` });
  return excerpts;
}

/**
 * The first prompt, with the `context` files whole and as much of what else is relevant as leaves room to work.
 * When the named files alone are too much it is returned all the same, for the model's meter to refuse.
 */
export async function fitContext(
  workspace: Workspace,
  clues: Clues,
  { model, emit }: { model: MeteredModel; emit: Emit },
  promptFor: (context: Context) => Promise<Prompt>,
): Promise<{ prompt: Prompt; shown: Excerpt[] }> {
  const { task } = clues;
  const named = await readNamed(workspace, task, model, emit);
  const onlyNamed = task.lane === 'advisory' && named.length > 0;
  const found = onlyNamed ? [] : await findLeads(workspace, clues);
  const leads = found.filter(({ source }) => !named.some(({ path }) => path === source.path));
  const code = leads.filter(({ source }) => !clues.isTest(source.path));
  const limit = model.room * FIRST_PROMPT_SHARE;
  const isLean = model.profile.edit_form === 'functions' && task.lane !== 'advisory';
  const wanted = isLean && code.length > 0 && !clues.wantsTests ? code : leads;
  for (
    let budget = onlyNamed ? 0 : isLean ? LEAN_FOUND_BYTES : MAX_FOUND_BYTES;
    ;
    budget = budget < 600 ? 0 : budget * 0.7
  ) {
    const excerpts = [...named, ...pack(wanted, budget, clues)];
    const rest =
      budget > 0 && !isLean ? outline(workspace, code, excerpts, Math.min(MAX_OUTLINE_BYTES, budget / 8)) : '';
    const complete =
      excerpts.every(isWhole) && workspace.find(() => true, excerpts.length + 1).length === excerpts.length;
    const prompt = await promptFor({ excerpts, outline: rest, complete });
    // No token is shorter than a byte, so a short prompt needs no counting.
    const fits =
      Buffer.byteLength(JSON.stringify(prompt)) <= limit || budget === 0 || (await model.countTokens(prompt)) <= limit;
    if (fits) return { prompt, shown: excerpts };
  }
}
