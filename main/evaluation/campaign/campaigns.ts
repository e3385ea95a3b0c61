import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Parsed } from '../../../shared/api.ts';
import type { Arm, CampaignInfo, Plan, Scorecard, Trial } from '../../../shared/evaluation.ts';
import { Fault, refuse } from '../../../shared/fault.ts';
import type { Profile } from '../../../shared/models.ts';
import type { Store } from '../../store/store.ts';
import { type Lab, treatmentOf } from '../lab.ts';
import { scoreOf } from '../score/score.ts';
import { prepareCase, readSuite } from '../suites/suite.ts';
import { observe } from './observe.ts';
import { hasRecord, readIntactRecord, readScorecard, readSummary, writeRecord } from './record.ts';

/** Of a campaign's time, the most that goes to saving it. */
const SAVING_SHARE = 0.05;

interface Cell {
  entry: Plan['cases'][number];
  arm: Arm;
  repetition: number;
}

/** Arms on one model take each case in turn, so a campaign that is cut short compares like with like. */
function cellsOf({ cases, arms, repeat }: Plan): Cell[] {
  const repetitions = Array.from({ length: repeat }, (_, index) => index + 1);
  const byModel = Map.groupBy(arms, ({ profile }) => [profile.backend, profile.url, profile.model].join(' '));
  return [...byModel.values()].flatMap((sharing) =>
    repetitions.flatMap((repetition) => cases.flatMap((entry) => sharing.map((arm) => ({ entry, arm, repetition })))),
  );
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
      refuse('bad-campaign', `${dir} is not empty, and holds no campaign.`, 'Name a new folder with --out.');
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
        refuse('bad-campaign', `${given} holds a campaign with another plan.`, 'Name a new folder with --out.');
      this.run(given, search_path);
      return this.#info(given);
    }

    const earlier = confirms ? readIntactRecord(confirms).plan : null;
    const { suite, cases } = await readSuite(wanted.suite, wanted.cases);
    const fresh = cases.filter(({ hash }) => !earlier?.cases.some((seen) => seen.hash === hash));
    if (fresh.length === 0)
      refuse('bad-campaign', 'The earlier campaign has seen every one of these cases.', 'Confirm it on other cases.');
    const frozen = earlier?.arms.filter(({ name }) => models.length === 0 || models.includes(name));
    const arms =
      frozen ??
      (await Promise.all([...new Set(models)].map(async (name) => this.armOf(await this.#lab.resolve(name)))));
    if (arms.length === 0)
      refuse(
        'bad-campaign',
        'The campaign has no model.',
        'Name one with --model, or give the --out of a campaign to resume.',
      );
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
    return readScorecard(dir);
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
    const { plan, scorecard } = readSummary(dir);
    const { suite, planned, recorded } = scorecard;
    const models = plan.arms.map(({ name }) => name);
    return { dir, suite, models, created_at: plan.created_at, planned, recorded, running: this.#isRunning(dir) };
  }

  /** Saving rewrites the whole record, so a long one is saved less often. An unsaved trial lives on in its job. */
  async #runCells(dir: string, searchPath: string | undefined, stop: AbortSignal): Promise<void> {
    const { plan, trials } = readIntactRecord(dir);
    const unsaved: Trial[] = [];
    let dueAt = 0;
    const save = (): void => {
      if (unsaved.length === 0) return;
      const started = performance.now();
      const [added, record] = [unsaved.splice(0), readIntactRecord(dir)];
      writeRecord(dir, { ...record, trials: [...record.trials, ...added] });
      this.#lab.changed();
      dueAt = started + (performance.now() - started) / SAVING_SHARE;
    };
    try {
      // Trials are recorded in the order of their cells, so the rest are the unrecorded ones.
      for (const [index, cell] of [...cellsOf(plan).entries()].slice(trials.length)) {
        if (stop.aborted) return;
        unsaved.push(await this.#trialOf(plan, cell, `trial ${plan.id}/${index}.`, searchPath));
        if (performance.now() >= dueAt) save();
      }
    } finally {
      save();
    }
  }

  async #trialOf(plan: Plan, cell: Cell, name: string, searchPath: string | undefined): Promise<Trial> {
    const { call } = this.#lab;
    const { entry, arm, repetition } = cell;
    const id = await this.#jobFor(plan, cell, name, searchPath);
    await call('wait', { ids: [id] });
    const suite = /^(.+)\//.exec(entry.name)?.[1] ?? plan.suite.name;
    const place = { suite, case: entry.name, model: arm.name, repetition };
    const seen = observe(place, arm, await call('job', { id }), await call('log', { id }));
    return { ...seen, score: scoreOf(seen) };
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
