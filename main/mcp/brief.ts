import type { Call } from '../../shared/api.ts';
import { flagText } from '../../shared/evidence.ts';
import type { Reason } from '../../shared/fault.ts';
import { hasEnded, isReviewable, isUnproved, type Receipt } from '../../shared/receipt.ts';
import { forecaster, forecastOf } from './forecast.ts';

/** In characters. Clients cut a result at about 10,000 tokens. */
const SMALL_DIFF = 4000;
const ALL_DIFFS = 24_000;
const FAILURE = 1200;
const LISTED = 12;

const READ_FIRST = 'No test proves this. Read the whole diff, and accept only if it does what you asked.';

export type Brief = Record<string, unknown>;

/** A download of gigabytes is not a supervisor's to start. Other remedies serve it as they serve a person. */
export function forSupervisor(reason: Reason): Reason {
  if (reason.code !== 'model-not-downloaded') return reason;
  const remedy = `Do this task yourself, and tell the user: "${reason.remedy} Or download it under Models in the dock."`;
  return { ...reason, remedy };
}

/** The four states, and the reason if there is one. */
export function states({ id, lane, execution, verification, review, integration, reason }: Receipt): Brief {
  return { id, lane, execution, verification, review, integration, reason: reason && forSupervisor(reason) };
}

function listed(items: string[] = []): string[] | undefined {
  const rest = items.length - LISTED;
  return items.length > 0 ? [...items.slice(0, LISTED), ...(rest > 0 ? [`and ${rest} more`] : [])] : undefined;
}

/** What a supervisor needs in order to decide, and no more. With `diffFrom`, a page of each diff however large. */
export async function briefs(call: Call, receipts: Receipt[], diffFrom?: number): Promise<Brief[]> {
  let room = ALL_DIFFS;
  const diffOf = async (receipt: Receipt): Promise<Brief> => {
    const { id } = receipt;
    const patch = Buffer.from(await call('patch', { id }), 'base64').toString();
    const [from, isAsked] = [diffFrom ?? 0, diffFrom !== undefined || isUnproved(receipt)];
    const diff = isAsked || patch.length <= Math.min(SMALL_DIFF, room) ? patch.slice(from, from + room) : '';
    room -= diff.length;
    const rest = patch.length - from - diff.length;
    return {
      diff: diff || undefined,
      more: rest > 0 ? `${rest} characters: wait with diff_from ${from + diff.length}` : undefined,
    };
  };

  const forecast = forecaster(call);
  const all = new Map<Receipt, Brief>();
  // The diff is all that speaks for an unproved result, so those have the first claim on the room.
  for (const receipt of receipts.toSorted((a, b) => Number(isUnproved(b)) - Number(isUnproved(a)))) {
    const { id, name, step, candidate, evidence, answer, revises, revised_by } = receipt;
    const brief: Brief = { ...states(receipt), name: name ?? undefined, step: step ?? undefined, revises, revised_by };
    all.set(receipt, brief);
    if (!hasEnded(receipt)) {
      brief.forecast = await forecastOf(receipt, forecast);
      continue;
    }

    const detail = await call('job', { id });
    Object.assign(brief, {
      changed_expectations: listed(detail.evidence?.changed_expectations),
      advice: isUnproved(receipt) && receipt.review === 'pending' ? READ_FIRST : undefined,
      candidate: candidate && { hash: candidate.hash, files: candidate.files.slice(0, LISTED) },
      evidence: evidence ?? undefined,
      flags: listed(detail.evidence?.flags.map(flagText)),
      still_failing: listed(detail.evidence?.still_failing),
      answer: answer ?? undefined,
      failure: isReviewable(receipt) ? undefined : detail.failure?.slice(0, FAILURE),
      ...(candidate?.files.length ? await diffOf(receipt) : {}),
    });
  }
  return receipts.map((receipt) => all.get(receipt) as Brief);
}
