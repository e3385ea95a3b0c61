import type { Change } from '../../../shared/candidate.ts';
import { onConflict, reasonOf, refuse } from '../../../shared/fault.ts';
import type { Committed } from '../../../shared/receipt.ts';
import { type NewCommit, requireIdentity, storeCommits } from '../../deliver/commits.ts';
import { checkOut, committedEntries, type Entries } from '../../deliver/entries.ts';
import type { Git } from '../../deliver/git.ts';
import { messageOf } from '../../deliver/message.ts';
import { readStyle, type Style } from '../../deliver/style.ts';
import type { Services } from '../../job/services.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import type { Job } from '../../store/job-store.ts';
import { scratchOf } from './delivery.ts';
import { lacking } from './files.ts';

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

/** A job's own changes come after those of the jobs that it builds on. */
function changesAround({ store }: Services, { contract, work }: Job): Change[] {
  const parents = contract.builds_on.map((id) => store.jobs.get(id).work);
  return [...parents, work].flatMap(({ candidate, expired }) => (expired ? [] : (candidate?.changes ?? [])));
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
    const changes = jobs.flatMap((job) => changesAround(services, job));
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
    await this.#requireParents(job, before);
    const merged = await repos
      .merge(job.work.candidate?.changes ?? [], before)
      .catch((error: unknown) => this.#explain(job, error));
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
      if (commit) made.set(planned.id, { commit, branch, subject: own ? planned.message.replace(/\n.*/s, '') : null });
    }
    return { tip: ids.at(-1), made };
  }

  /** A parent counts while its change is there, even if it has been edited since. */
  async #requireParents({ receipt, contract }: Job, tree: Snapshot): Promise<void> {
    for (const id of contract.builds_on.filter((parent) => !this.planned.some((each) => each.id === parent))) {
      const { candidate, expired } = this.#services.store.jobs.get(id).work;
      const changes = expired ? [] : (candidate?.changes ?? []);
      if ((await lacking(this.#services, changes, tree).catch(onConflict([]))).length === 0) continue;
      const cause = `Job ${receipt.id} builds on ${id}, which is not committed.`;
      refuse('parent-missing', cause, `Nothing was changed. Commit ${id} first, or name it as well.`);
    }
  }

  async #explain({ receipt: { id }, contract, work }: Job, error: unknown): Promise<never> {
    const { code, message } = reasonOf(error);
    if (code !== 'conflict') throw error;
    const changes = work.candidate?.changes ?? [];
    const path = changes.find((change) => message.startsWith(`${change.path} `))?.path ?? 'a file';
    const rivals = this.planned.filter((each) => each.files.has(path) && !contract.builds_on.includes(each.id));
    const fitsAlone =
      contract.builds_on.length > 0 || (await lacking(this.#services, changes, this.#base.tree).catch(onConflict(null)));
    if (rivals.length > 0 && fitsAlone) {
      const others = rivals.map((each) => each.id).join(', ');
      const remedy = `Nothing was changed. Leave ${id} out, and retry it once you have the others.`;
      refuse('jobs-clash', `Job ${id} clashes in ${path} with ${others}.`, remedy);
    }
    const cause = `Job ${id} cannot be committed alone: where it changes ${path}, HEAD differs from what it saw.`;
    refuse('uncommitted-work', cause, 'Nothing was changed. Commit your own work there first, or retry the job.');
  }
}
