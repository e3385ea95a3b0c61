import { Fault } from '../../shared/fault.ts';
import type { Identity } from '../../shared/models.ts';
import { readConfig } from '../config/settings.ts';
import { coverage, isQualified } from '../evaluation/gate.ts';
import { treatmentOf } from '../evaluation/lab.ts';
import type { RunningJob } from './running-job.ts';
import type { Workbench } from './workbench.ts';

/** Records whether the job's profile is qualified for this work, and refuses it where it has to be. */
export async function requireQualified(run: RunningJob, identity: Identity, bench: Workbench): Promise<void> {
  const { services, id, job, profile } = run;
  const [{ kind }, sandbox] = [bench.judge, bench.sandbox.report];
  const { treatment } = treatmentOf(profile, identity);
  const qualified = isQualified(services.store.setting('qualifications') ?? [], treatment, kind, sandbox);
  services.journal.move(id, { type: 'qualification', qualified });
  if (qualified || job.contract.trial) return;

  const cause = `"${profile.name}" is not qualified for a ${coverage(kind, sandbox)}`;
  const remedy = `Run \`understudy qualify ${profile.name}\``;
  if (profile.backend === 'strata')
    throw new Fault('strata-disabled', 'admission', `${cause}, and Strata writes no code until it is.`, `${remedy}.`);
  if (job.work.approved || !(await readConfig(services.home)).qualification.required) return;
  const approving = `let just this job run: \`understudy approve ${id}\``;
  throw new Fault('not-qualified', 'admission', `${cause}.`, `${remedy}, or ${approving}.`);
}
