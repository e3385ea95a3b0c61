import type { Call } from '../../shared/api.ts';
import { flagText } from '../../shared/evidence.ts';
import type { Reason } from '../../shared/fault.ts';
import { hasEnded, isReviewable, type Receipt } from '../../shared/receipt.ts';
import { forecaster, forecastOf } from './forecast.ts';

/** In characters. Clients cut a result at about 10,000 tokens. */
const SMALL_DIFF = 4000;
const ALL_DIFFS = 24_000;
const FAILURE = 1200;
const LISTED = 12;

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

/** What a supervisor needs in order to decide, and no more. With `diffFrom`, a page of each diff however large. */
export async function briefs(call: Call, receipts: Receipt[], diffFrom?: number): Promise<Brief[]> {
  let room = ALL_DIFFS;
  const diffOf = async (id: string): Promise<Brief> => {
    const patch = Buffer.from(await call('patch', { id }), 'base64').toString();
    const [from, isAsked] = [diffFrom ?? 0, diffFrom !== undefined];
    const diff = isAsked || patch.length <= Math.min(SMALL_DIFF, room) ? patch.slice(from, from + room) : '';
    room -= diff.length;
    const rest = patch.length - from - diff.length;
    return {
      diff: diff || undefined,
      more: rest > 0 ? `${rest} characters: wait with diff_from ${from + diff.length}` : undefined,
    };
  };

  const forecast = forecaster(call);
  const all: Brief[] = [];
  for (const receipt of receipts) {
    const { id, name, step, candidate, evidence, answer } = receipt;
    const brief: Brief = { ...states(receipt), name: name ?? undefined, step: step ?? undefined };
    all.push(brief);
    if (!hasEnded(receipt)) {
      brief.forecast = await forecastOf(receipt, forecast);
      continue;
    }

    const detail = await call('job', { id });
    const flags = detail.evidence?.flags.slice(0, LISTED).map(flagText);
    Object.assign(brief, {
      candidate: candidate && { hash: candidate.hash, files: candidate.files.slice(0, LISTED) },
      evidence: evidence ?? undefined,
      flags: flags?.length ? flags : undefined,
      answer: answer ?? undefined,
      failure: isReviewable(receipt) ? undefined : detail.failure?.slice(0, FAILURE),
      ...(candidate?.files.length ? await diffOf(id) : {}),
    });
  }
  return all;
}
