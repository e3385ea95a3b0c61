import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Parsed } from '../../../shared/api.ts';
import type { Arm, CampaignInfo, Plan, Scorecard } from '../../../shared/evaluation.ts';
import { Fault } from '../../../shared/fault.ts';
import type { Profile } from '../../../shared/models.ts';
import type { Store } from '../../store/store.ts';
import { type Lab, treatmentOf } from '../lab.ts';
import { scoreOf } from '../score/score.ts';
import { scorecardOf } from '../score/scorecard.ts';
import { prepareCase, readSuite } from '../suites/suite.ts';
import { observe } from './observe.ts';
import { hasRecord, readIntactRecord, readRecord, writeRecord } from './record.ts';

interface Cell {
  entry: Plan['cases'][number];
  arm: Arm;
  repetition: number;
}

function refuse(message: string, remedy: string): never {
  throw new Fault('bad-campaign', 'user', message, remedy);
}

/** Arms on one model take each case in turn, so a campaign that is cut short compares like with like. */
function cellsOf({ cases, arms, repeat }: Plan): Cell[] {
  const repetitions = Array.from({ length: repeat }, (_, index) => index + 1);
  const byModel = Map.groupBy(arms, ({ profile }) => [profile.backend, profile.url, profile.model].join(' '));
  return [...byModel.values()].flatMap((sharing) =>
    repetitions.flatMap((repetition) => cases.flatMap((entry) => sharing.map((arm) => ({ entry, arm, repetition })))),
  );
}

export function scorecardAt(dir: string): Scorecard {
  const { plan, trials, judgements } = readIntactRecord(dir);
  return scorecardOf(plan, trials, judgements);
}

/** Plans campaigns and runs them, a trial at a time, through the ordinary queue. */
export class Campaigns {
  readonly #lab: Lab;
  readonly #store: Store;
  readonly #runs = new Map<string, { stop: AbortController; done: Promise<void>; isOver: boolean }>();

  constructor(lab: Lab, store: Store) {
    this.#lab = lab;
    this.#store = store;
  }

  async armOf(profile: Profile, name: string = profile.name): Promise<Arm> {
    return { name, ...treatmentOf(profile, await this.#lab.identify(profile)) };
  }

  /** Freezes the plan in a folder, by default a new one in the home folder, and returns the folder. */
  freeze(parts: Omit<Plan, 'id' | 'created_at'>, given?: string): string {
    const plan = { id: randomUUID().slice(0, 8), created_at: Date.now(), ...parts };
    const dir = given ?? join(this.#lab.home.dir, 'evaluation', 'campaigns', plan.id);
    if (existsSync(dir) && (!statSync(dir).isDirectory() || readdirSync(dir).length > 0))
      refuse(`${dir} is not empty, and holds no campaign.`, 'Name a new folder.');
    writeRecord(dir, { plan, trials: [], judgements: {} });
    return dir;
  }

  async start({
    dir: given,
    models,
    repeat,
    confirms,
    search_path,
    ...wanted
  }: Parsed<'startCampaign'>): Promise<CampaignInfo> {
    if (given && hasRecord(given)) {
      const { plan } = readIntactRecord(given);
      const isOther =
        (models.length > 0 && models.join() !== plan.arms.map(({ name }) => name).join()) ||
        (repeat ?? plan.repeat) !== plan.repeat;
      if (isOther || (wanted.suite ?? plan.suite.dir) !== plan.suite.dir)
        refuse(`${given} holds a campaign with another plan.`, 'Name a new folder.');
      this.run(given, search_path);
      return this.#info(given);
    }

    const earlier = confirms ? readIntactRecord(confirms).plan : null;
    const { suite, cases } = await readSuite(wanted.suite, wanted.cases);
    const fresh = cases.filter(({ hash }) => !earlier?.cases.some((seen) => seen.hash === hash));
    if (fresh.length === 0)
      refuse('The earlier campaign has seen every one of these cases.', 'Confirm it on other cases.');
    const frozen = earlier?.arms.filter(({ name }) => models.length === 0 || models.includes(name));
    const arms =
      frozen ??
      (await Promise.all([...new Set(models)].map(async (name) => this.armOf(await this.#lab.resolve(name)))));
    if (arms.length === 0)
      refuse('The campaign has no model.', 'Name one with --model, or give the --out of a campaign to resume.');
    const dir = this.freeze({ suite, cases: fresh, arms, repeat: repeat ?? 1, confirms: earlier?.id ?? null }, given);
    this.run(dir, search_path);
    return this.#info(dir);
  }

  /** Runs the cells that have no trial yet, unless that is under way. */
  run(dir: string, searchPath: string | undefined): void {
    if (this.#isRunning(dir)) return;
    this.#store.set('campaigns', [dir, ...(this.#store.setting('campaigns') ?? []).filter((known) => known !== dir)]);
    const stop = new AbortController();
    const run = { stop, isOver: false, done: this.#runCells(dir, searchPath, stop.signal) };
    // Whoever awaits the campaign hears of a failure.
    run.done
      .catch(() => {})
      .finally(() => {
        run.isOver = true;
        this.#lab.changed();
      });
    this.#runs.set(dir, run);
  }

  stop(dir: string): void {
    this.#runs.get(dir)?.stop.abort();
  }

  async awaited(dir: string): Promise<Scorecard> {
    await this.#runs.get(dir)?.done;
    return scorecardAt(dir);
  }

  /** One that was removed or damaged is left out; `campaign check` says what is wrong with it. */
  list(): CampaignInfo[] {
    return (this.#store.setting('campaigns') ?? []).flatMap((dir) => {
      try {
        return this.#info(dir);
      } catch {
        return [];
      }
    });
  }

  #isRunning(dir: string): boolean {
    return this.#runs.get(dir)?.isOver === false;
  }

  #info(dir: string): CampaignInfo {
    const { plan, trials } = readRecord(dir);
    const models = plan.arms.map(({ name }) => name);
    return {
      dir,
      suite: plan.suite.name,
      models,
      created_at: plan.created_at,
      planned: cellsOf(plan).length,
      recorded: trials.length,
      running: this.#isRunning(dir),
    };
  }

  async #runCells(dir: string, searchPath: string | undefined, stop: AbortSignal): Promise<void> {
    const { call, changed } = this.#lab;
    const { plan, trials } = readIntactRecord(dir);
    // Trials are recorded in the order of their cells, so the rest are the unrecorded ones.
    for (const [index, cell] of [...cellsOf(plan).entries()].slice(trials.length)) {
      if (stop.aborted) return;
      const id = await this.#jobFor(plan, cell, `trial ${plan.id}/${index}.`, searchPath);
      await call('wait', { ids: [id] });
      const place = {
        suite: /^(.+)\//.exec(cell.entry.name)?.[1] ?? plan.suite.name,
        case: cell.entry.name,
        model: cell.arm.name,
        repetition: cell.repetition,
      };
      const seen = observe(place, cell.arm, await call('job', { id }), await call('log', { id }));
      const record = readIntactRecord(dir);
      writeRecord(dir, { ...record, trials: [...record.trials, { ...seen, score: scoreOf(seen) }] });
      changed();
    }
  }

  /** A cell that was started before a stop or a crash keeps its job, whatever became of it. */
  async #jobFor(plan: Plan, { entry, arm }: Cell, name: string, searchPath: string | undefined): Promise<string> {
    const [started] = (await this.#lab.call('jobs', { search: name, limit: 1 })).jobs;
    if (started) return started.id;
    if ((await this.armOf(arm.profile)).treatment !== arm.treatment) {
      const cause = `The model, engine or prompt behind ${arm.name} is not the one that the campaign froze.`;
      throw new Fault('treatment-changed', 'admission', cause, 'Restore it and resume, or start a new campaign.');
    }
    const { repo, task } = await prepareCase(this.#lab.home, plan, entry);
    return (await this.#lab.submitTrial(repo, { ...task, name, ladder: [], after: [] }, arm.profile, searchPath)).id;
  }
}
