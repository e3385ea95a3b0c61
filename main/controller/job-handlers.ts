import { join } from 'node:path';
import type { Handlers } from '../../shared/api.ts';
import type { Change } from '../../shared/candidate.ts';
import { Fault, refuse } from '../../shared/fault.ts';
import { formatCommand } from '../../shared/format.ts';
import { Turns } from '../platform/turns.ts';
import { makeExample } from './intake/example.ts';
import { checksOf, openProject } from './intake/project.ts';
import { resubmit, submit } from './intake/submit.ts';
import type { Queue } from './queue/queue.ts';
import { applyJobs, undo } from './review/apply.ts';
import { review, turnDown } from './review/decide.ts';
import type { Services } from './services.ts';

type Reading = 'wait' | 'jobs' | 'job' | 'log' | 'diff' | 'patch' | 'inspectRepo';
type Acting = 'submit' | 'example' | 'cancel' | 'retry' | 'review' | 'apply' | 'undo';

export function jobHandlers(services: Services, queue: Queue, stopping: AbortSignal): Handlers<Reading | Acting> {
  const { store, journal, repos, home } = services;

  // Decisions and changes to users' files take turns, so that each sees the last one's whole effect.
  const turns = new Turns();

  const candidateOf = (id: string): { hash: string | null; changes: Change[] } => {
    const { receipt, work } = store.jobs.get(id);
    if (!work.expired || !work.candidate)
      return { hash: receipt.candidate?.hash ?? null, changes: work.candidate?.changes ?? [] };
    refuse('expired', `The files of job ${id} are past retention.`, 'Raise retention_days to keep later ones longer.');
  };

  return {
    submit: (submission) => submit(services, submission),
    example: () => makeExample(home),
    wait: ({ ids, timeout_ms }) => journal.untilEnded(ids, timeout_ms),
    jobs: (query) => store.jobs.list(query),
    job({ id }) {
      const { receipt, contract, work } = store.jobs.get(id);
      return { receipt, contract, evidence: work.evidence ?? null, failure: work.failure ?? null };
    },
    log: ({ id }) => store.events.of(store.jobs.receipt(id).id),
    async diff({ id }) {
      const { hash, changes } = candidateOf(id);
      return { hash, files: await repos.diff(changes) };
    },
    patch: async ({ id }) => (await repos.patch(candidateOf(id).changes)).toString('base64'),
    async inspectRepo({ dir }) {
      const project = await openProject(services, dir);
      const [check = null] = await checksOf(services, project).catch(() => []);
      const root = join(project.snapshot.root, project.folder);
      return { root, check: Array.isArray(check) ? formatCommand(check) : check };
    },
    cancel: ({ id }) => queue.cancel(id),
    async retry(request) {
      const { id, by, note } = request;
      const receipt = await resubmit(services, request);
      if (note) await turns.take(() => turnDown(services, queue, id, 'rejected', by, note));
      return receipt;
    },
    review: (request) => turns.take(() => review(services, queue, request, stopping)),
    async apply({ id, by }) {
      const error = (await turns.take(() => applyJobs(services, [id], by, stopping))).get(id);
      if (error) throw Fault.from(error);
      return store.jobs.receipt(id);
    },
    undo: ({ id, by }) => turns.take(() => undo(services, id, by)),
  };
}
