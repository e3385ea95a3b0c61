// A campaign's folder. Plan, trials and judgements are the record; every other file is worked out from them.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvOf } from '../../../shared/csv.ts';
import type { Plan, Trial } from '../../../shared/evaluation.ts';
import { Fault } from '../../../shared/fault.ts';
import { scorecardMarkdown } from '../../../shared/scorecard-markdown.ts';
import { sha256 } from '../../platform/hash.ts';
import { scoreOf } from '../score/score.ts';
import { type Judgements, scorecardOf } from '../score/scorecard.ts';

const SUMS = 'SHA256SUMS';

export interface CampaignRecord {
  plan: Plan;
  trials: Trial[];
  judgements: Judgements;
}

function filesOf({ plan, trials: recorded, judgements }: CampaignRecord): Record<string, string> {
  const trials = recorded.map((trial) => ({ ...trial, score: scoreOf(trial) }));
  const scorecard = scorecardOf(plan, trials, judgements);
  const json = (value: unknown): string => `${JSON.stringify(value, null, 1)}\n`;
  const files = {
    'plan.json': json(plan),
    'trials.json': json(trials),
    'judgements.json': json(judgements),
    'trials.csv': csvOf(trials),
    'scorecard.json': json(scorecard),
    'scorecard.md': scorecardMarkdown(scorecard),
  };
  return {
    ...files,
    [SUMS]: Object.entries(files)
      .map(([name, text]) => `${sha256(text)}  ${name}\n`)
      .join(''),
  };
}

/** Once the new sums are whole, so is every other new file; a crash before that leaves the old set standing. */
function finishWrite(dir: string): void {
  const pending = join(dir, `${SUMS}.new`);
  if (!existsSync(pending)) return;
  for (const [, name = ''] of `${readFileSync(pending, 'utf8')}  ${SUMS}`.matchAll(/ {2}([\w.]+)$/gm)) {
    if (existsSync(join(dir, `${name}.new`))) renameSync(join(dir, `${name}.new`), join(dir, name));
  }
}

export function writeRecord(dir: string, record: CampaignRecord): void {
  mkdirSync(dir, { recursive: true });
  for (const [name, text] of Object.entries(filesOf(record))) {
    writeFileSync(join(dir, `${name}.part`), text, { flush: true });
    renameSync(join(dir, `${name}.part`), join(dir, `${name}.new`));
  }
  finishWrite(dir);
}

export function hasRecord(dir: string): boolean {
  finishWrite(dir);
  return existsSync(join(dir, 'plan.json'));
}

export function readRecord(dir: string): CampaignRecord {
  if (!hasRecord(dir))
    throw new Fault('bad-campaign', 'user', `${dir} holds no campaign.`, 'Name the folder that was given as --out.');
  const read = <T>(name: string): T => {
    try {
      return JSON.parse(readFileSync(join(dir, name), 'utf8'));
    } catch {
      throw new Fault('campaign-altered', 'user', `${join(dir, name)} is missing or damaged.`, 'Restore it.');
    }
  };
  return { plan: read('plan.json'), trials: read('trials.json'), judgements: read('judgements.json') };
}

function rederived(record: CampaignRecord): Record<string, string> {
  try {
    return filesOf(record);
  } catch {
    return {};
  }
}

/** Holds each file against its checksum, and each figure against the record that it was worked out from. */
export function checkRecord(dir: string): string[] {
  const record = readRecord(dir);
  const textOf = (name: string): string => (existsSync(join(dir, name)) ? readFileSync(join(dir, name), 'utf8') : '');
  const { [SUMS]: _, ...expected } = rederived(record);
  if (Object.keys(expected).length === 0) return ['The plan or the trials are not in the form that was written.'];
  const cells = new Set(record.trials.map((trial) => JSON.stringify([trial.case, trial.model, trial.repetition])));
  return [
    ...Object.entries(expected).flatMap(([name, text]) => {
      if (!textOf(SUMS).includes(`${sha256(textOf(name))}  ${name}\n`)) return `${name} does not match its checksum.`;
      return textOf(name) === text ? [] : `${name} does not follow from the recorded trials.`;
    }),
    ...(cells.size < record.trials.length ? ['A cell is recorded twice.'] : []),
  ];
}

/** Neither a scorecard nor new checksums may bless an altered record. */
export function readIntactRecord(dir: string): CampaignRecord {
  const [problem] = checkRecord(dir);
  if (problem)
    throw new Fault('campaign-altered', 'user', `In ${dir}, ${problem}`, 'Restore it, or start a new campaign.');
  return readRecord(dir);
}
