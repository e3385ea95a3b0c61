import type { CheckPhase, JobEvent, LoggedEvent, ReplyEnd } from '../../../shared/events.ts';
import type { CheckResult } from '../../../shared/evidence.ts';
import { formatCommand, formatCount, formatDuration, plural, reveal } from '../../../shared/format.ts';
import { paint } from '../terminal.ts';

const PHASES: Record<CheckPhase, string> = {
  baseline: 'Baseline',
  edit: 'Checks',
  replication: 'Replication',
  contrast: 'New tests on the old code',
  'held-out': 'Held-out checks',
  merge: 'Checks on the merged tree',
};

const ENDINGS: Record<ReplyEnd, string> = {
  stop: '',
  length: ', cut off at the output limit',
  looping: ', stopped as it repeated itself',
  broken: ', broken off',
  cancelled: ', cancelled',
};

function resultText({ argv, passed, ending, tests, duration_ms }: CheckResult): string {
  const outcome = ending !== 'exited' ? ending.replaceAll('-', ' ') : passed ? 'passed' : 'failed';
  const counts = tests ? `${tests.passed} of ${plural(tests.passed + tests.failed, 'test')} green, ` : '';
  return `${formatCommand(argv)} ${outcome} (${counts}${formatDuration(duration_ms)})`;
}

function describe(event: JobEvent): string | null {
  switch (event.type) {
    case 'submitted':
      return `Submitted by ${event.by.client ?? event.by.via} as contract ${event.contract.slice(0, 8)}`;
    case 'waiting':
    case 'note':
      return event.message;
    case 'admitted':
      return `Admitted ${event.model}${event.identity.engine ? ` on ${event.identity.engine}` : ''}`;
    case 'model-loaded':
      return `Model ready, with a context of ${formatCount(event.context)} (${formatDuration(event.duration_ms)})`;
    case 'sandbox-ready':
      return `Sandbox: ${event.sandbox.engine}${event.sandbox.image ? `, ${event.sandbox.image}` : ''}`;
    case 'attempt-started':
      return event.attempt > 1 ? `Attempt ${event.attempt}` : null;
    case 'request-sent':
      return `Request ${event.request}: ${event.exact ? '' : 'at most '}${plural(event.prompt_tokens, 'token')}`;
    case 'request-done':
      return `Reply ${event.request}: ${formatCount(event.usage.output_tokens)} tokens in ${formatDuration(event.duration_ms)}${ENDINGS[event.end]}${event.error ? `: ${event.error}` : ''}`;
    case 'tool':
      return `${event.outcome === 'refused' ? 'Refused: ' : ''}${[event.name, event.path].filter(Boolean).join(' ')}${event.note ? ` (${event.note.split('\n')[0]})` : ''}`;
    case 'check':
      return `${PHASES[event.phase]}: ${event.results.map(resultText).join('; ') || (event.passed ? 'passed' : 'failed')}`;
    case 'attempt-ended':
      return event.reason && `Attempt ${event.attempt} ended: ${event.reason.message}`;
    case 'ended':
      return `Ended: ${event.execution}, verification ${event.verification}${event.reason ? `. ${event.reason.message}` : ''}`;
    case 'reviewed':
      return `Review: ${event.review} by ${event.by.client ?? event.by.via}${event.note ? `: ${event.note}` : ''}`;
    case 'integrated':
      return `Integration: ${event.integration}${event.reason ? `. ${event.reason.message}` : ''}`;
  }
}

/** Null for an event that says nothing to a person. */
export function eventLine(event: JobEvent): string | null {
  const text = describe(event);
  return text && reveal(text);
}

function detailOf(event: JobEvent): string {
  if (event.type === 'request-done') return event.text;
  return event.type === 'check' ? event.results.flatMap(({ passed, output }) => (passed ? [] : output)).join('\n') : '';
}

export function timelineView(events: LoggedEvent[]): string {
  return events
    .flatMap((event) => {
      const line = eventLine(event);
      const detail = detailOf(event).replaceAll('\r\n', '\n').trim();
      const time = paint('dim', new Date(event.at).toTimeString().slice(0, 8));
      return line ? [`${time}  ${line}`, ...(detail ? [paint('dim', detail.replace(/^/gm, '          │ '))] : [])] : [];
    })
    .join('\n');
}
