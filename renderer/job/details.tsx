import type { ReactNode } from 'react';
import type { JobDetail } from '../../shared/api.ts';
import { EXECUTOR_TITLES, requestLimit } from '../../shared/executors.ts';
import { dotted, formatCommand, formatCount, formatDuration, plural } from '../../shared/format.ts';
import { headText } from '../../shared/head.ts';
import { hasEnded } from '../../shared/receipt.ts';
import { MODEL_RULES } from '../../shared/standing.ts';
import { via, writtenText } from '../../shared/timeline.ts';
import { Facts } from '../ui/facts.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { DeleteJob } from './delete-job.tsx';
import { JobLink } from './job-link.tsx';

/** The four states, the model, the counters and the frozen contract. */
export function Details({ detail: { receipt: job, contract } }: { detail: JobDetail }): ReactNode {
  const { task, profile } = contract;
  const { limits } = task;
  const atWork = contract.ladder.find(({ name }) => name === job.model?.name) ?? profile;
  return (
    <Scroller label="Details" className="page details">
      <Facts
        title="State"
        facts={{
          Execution: job.execution,
          Verification: job.verification.replace('_', ' '),
          Review: dotted(job.review, job.decision && via(job.decision.by)),
          Integration: dotted(job.integration, job.written && writtenText(job.written)),
          Candidate: job.candidate && <code>{job.candidate.hash}</code>,
          'Retry of': job.retry_of && <JobLink id={job.retry_of} />,
          'Builds on': job.after.length > 0 && job.after.map((id) => <JobLink key={id} id={id} />),
        }}
      />
      {job.model && (
        <Facts
          title="Model"
          facts={{
            Name: job.model.name,
            Why: MODEL_RULES[job.model.rule],
            Executor: job.model.executor && EXECUTOR_TITLES[job.model.executor],
            Qualified: job.qualified !== null && (job.qualified ? 'Yes, for this kind of task' : 'No'),
            Ladder: contract.ladder.length > 0 && [profile, ...contract.ladder].map((rung) => rung?.name).join(' → '),
            Backend: atWork && dotted(atWork.backend, atWork.model),
            Context: atWork && plural(atWork.context, 'token'),
            Requests: formatCount(job.usage.requests),
            'Tokens in': formatCount(job.usage.input_tokens),
            Cached: formatCount(job.usage.cached_input_tokens),
            'Tokens out': formatCount(job.usage.output_tokens),
            'Model time': formatDuration(job.usage.inference_ms),
          }}
        />
      )}
      <Facts
        title="Contract"
        facts={{
          Objective: task.objective,
          "Reviewer's note": contract.revises?.note,
          Repository: dotted(contract.repo, job.head && headText(job.head)),
          Snapshot: <code>{contract.snapshot.slice(0, 12)}</code>,
          Lane: dotted(job.lane, job.kind),
          Checks: task.checks.map(formatCommand).join('\n'),
          'Held out': task.held_out?.checks.map(formatCommand).join('\n'),
          'May write': job.lane === 'implementation' && (task.write.join('\n') || 'All that is not protected'),
          'Existing tests': task.update_tests && 'May change what they expect',
          Protects: task.protect.join('\n'),
          Shows: task.context.join('\n'),
          Targets: task.targets.join('\n'),
          Sandbox: contract.sandbox && dotted(contract.sandbox.engine, contract.sandbox.image),
          Limits: `${plural(limits.attempts, 'attempt')}, each of ${plural(requestLimit(limits, contract.profile), 'request')}, ${plural(limits.output_tokens, 'output token')} and ${formatDuration(limits.attempt_seconds * 1000)}`,
        }}
      />
      {hasEnded(job) && <DeleteJob job={job} />}
    </Scroller>
  );
}
