import type { Change } from '../../../shared/candidate.ts';
import { onConflict, reasonOf, refuse } from '../../../shared/fault.ts';
import type { Committed } from '../../../shared/receipt.ts';
import { type NewCommit, requireIdentity, storeCommits } from '../../deliver/commits.ts';
import { checkOut, committedEntries, type Entries } from '../../deliver/entries.ts';
import type { Git } from '../../deliver/git.ts';
import { messageOf, subjectOf } from '../../deliver/message.ts';
import { readStyle, type Style } from '../../deliver/style.ts';
import type { Services } from '../../job/services.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import type { Job } from '../../store/job-store.ts';
import { scratchOf } from './delivery.ts';
import { lacking } from './files.ts';
import { lowerIds } from './order.ts';

/** One job's commit, before git has it. It has no changes if the commits before it have the job's already. */
export interface Planned extends NewCommit {
  id: string;
  changes: Change[];
  /** The files in question, with it. */
  tree: Snapshot;
}

interface Base {
  commit: string | null;
  entries: Entries;
  tree: Snapshot;
  style: Style;
}

/** None if the job or its files are gone. */
function changesOf({ store: { jobs } }: Services, id: string): Change[] {
  const { candidate, expired } = jobs.has(id) ? jobs.get(id).work : {};
  return expired ? [] : (candidate?.changes ?? []);
}

/** Of all that git holds, only the files that these changes are about, in the form that a working tree has them. */
export async function filesOf({ repos }: Services, git: Git, entries: Entries, changes: Change[]): Promise<Snapshot> {
  const first = new Map(changes.toReversed().map(({ path, before }) => [path, before]));
  const seen = new Map([...first].map(([path, before]) => [path, before && repos.read(before)]));
  return repos.derive(await repos.empty(git.root), await checkOut(git, entries, seen));
}

/** Commits on top of one that exists, each with one job's candidate and nothing else. Planning them writes nothing. */
export class Series {
  readonly planned: Planned[] = [];
  readonly #services: Services;
  readonly #git: Git;
  readonly #base: Base;

  constructor(services: Services, git: Git, base: Base) {
    this.#services = services;
    this.#git = git;
    this.#base = base;
  }

  /** For any of these jobs. */
  static async open(services: Services, git: Git, commit: string | null, jobs: Job[]): Promise<Series> {
    const changes = [...new Set(jobs.flatMap((job) => [...lowerIds(job), job.receipt.id]))].flatMap((id) =>
      changesOf(services, id),
    );
    const paths = changes.map(({ path }) => path);
    const [entries, style] = await Promise.all([
      committedEntries(git, commit, paths),
      readStyle(git, commit),
      requireIdentity(git),
    ]);
    const tree = await filesOf(services, git, entries, changes);
    return new Series(services, git, { commit, entries, tree, style });
  }

  /** All that the series changes. */
  get overlay(): Overlay {
    return new Map(this.planned.flatMap(({ files }) => [...files]));
  }

  /** The commit that this job would be, if it came next. Add it to `planned` to have it made. */
  async plan(job: Job, given?: string): Promise<Planned> {
    const { repos } = this.#services;
    const { id, objective, kind } = job.receipt;
    const before = this.planned.at(-1)?.tree ?? this.#base.tree;
    await this.#requireUnder(id, job.contract.builds_on, before);
    const merged = await repos
      .merge(job.work.candidate?.changes ?? [], before)
      .catch(
        async (error: unknown): Promise<Overlay> =>
          (await this.#isCommitted(job)) ? new Map() : this.#explain(job, before, error),
      );
    const { changes } = await repos.freeze(before, merged);
    const paths = changes.map(({ path }) => path);
    const files = new Map(paths.map((path) => [path, merged.get(path) ?? null]));
    const message = given ?? messageOf({ objective, kind, files: paths }, this.#base.style);
    return { id, changes, files, message, tree: await repos.derive(before, files) };
  }

  /** Has git store the commits, and returns the last, and by job where its change is. No ref moves. */
  async store(branch: string | null): Promise<{ tip: string | undefined; made: Map<string, Committed> }> {
    const { commit: base, entries } = this.#base;
    const needed = this.planned.filter(({ changes }) => changes.length > 0);
    const ids = await storeCommits(this.#git, scratchOf(this.#services), base, entries, needed);
    const made = new Map<string, Committed>();
    let commit = base;
    for (const planned of this.planned) {
      const own = ids[needed.indexOf(planned)];
      commit = own ?? commit;
      if (commit) made.set(planned.id, { commit, branch, subject: own ? subjectOf(planned.message) : null });
    }
    return { tip: ids.at(-1), made };
  }

  /** Later commits may have rewritten its lines, so that they no longer merge. */
  async #isCommitted({ receipt: { committed, integration } }: Job): Promise<boolean> {
    const { commit } = this.#base;
    if (!committed || !commit || integration !== 'applied') return false;
    return this.#git.says(['merge-base', '--is-ancestor', committed.commit, commit]);
  }

  /** A job counts as committed while its change is there, even if it has been edited since. */
  async #requireUnder(id: string, lower: string[], tree: Snapshot): Promise<void> {
    for (const other of lower.filter((parent) => !this.planned.some((each) => each.id === parent))) {
      const lacked = await lacking(this.#services, changesOf(this.#services, other), tree).catch(onConflict([]));
      if (lacked.length === 0) continue;
      const cause = `Job ${id} builds on ${other}, which is not committed.`;
      refuse('parent-missing', cause, `Nothing was changed. Commit ${other} first, or name it as well.`);
    }
  }

  async #explain(job: Job, tree: Snapshot, error: unknown): Promise<never> {
    const { code, message } = reasonOf(error);
    if (code !== 'conflict') throw error;
    const [{ id }, lower, changes] = [job.receipt, lowerIds(job), job.work.candidate?.changes ?? []];
    await this.#requireUnder(id, lower, tree);
    const path = changes.find((change) => message.startsWith(`${change.path} `))?.path ?? 'a file';
    const rivals = this.planned.filter((each) => each.files.has(path) && !lower.includes(each.id));
    const fitsAlone =
      lower.length > 0 || (await lacking(this.#services, changes, this.#base.tree).catch(onConflict(null)));
    if (rivals.length > 0 && fitsAlone) {
      const others = rivals.map((each) => each.id).join(', ');
      const remedy = `Nothing was changed. Leave ${id} out, and retry it once you have the others.`;
      refuse('jobs-clash', `Job ${id} clashes in ${path} with ${others}.`, remedy);
    }
    const cause = `Job ${id} cannot be committed alone: where it changes ${path}, HEAD differs from what it saw.`;
    refuse('uncommitted-work', cause, 'Nothing was changed. Commit your own work there first, or retry the job.');
  }
}
