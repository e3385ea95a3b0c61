import type { Emit } from '../../../shared/events.ts';
import type { Prompt } from '../../models/model.ts';
import type { MeteredModel } from '../attempt.ts';
import { type Excerpt, isWhole } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';
import { type Clues, findLeads } from './leads.ts';
import { readNamed } from './named.ts';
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

/**
 * The first prompt, with the `context` files whole and as much of what else is relevant as leaves room to work.
 * When the named files alone are too much it is returned all the same, for the model's meter to refuse.
 */
export async function fitContext(
  workspace: Workspace,
  clues: Clues,
  { model, emit, isLean = false }: { model: MeteredModel; emit: Emit; isLean?: boolean },
  promptFor: (context: Context) => Promise<Prompt>,
): Promise<{ prompt: Prompt; shown: Excerpt[] }> {
  const { task } = clues;
  const named = await readNamed(workspace, task, model, emit);
  const onlyNamed = task.lane === 'advisory' && named.length > 0;
  const found = onlyNamed ? [] : await findLeads(workspace, clues);
  const leads = found.filter(({ source }) => !named.some(({ path }) => path === source.path));
  const code = leads.filter(({ source }) => !clues.isTest(source.path));
  const limit = model.room * FIRST_PROMPT_SHARE;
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
