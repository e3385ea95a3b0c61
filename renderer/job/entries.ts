import type { CheckPhase, LoggedEvent, ReplyEnd } from '../../shared/events.ts';
import type { CheckResult, TestCounts } from '../../shared/evidence.ts';
import { formatBytes, formatCommand, formatCount, formatDuration, plural } from '../../shared/format.ts';
import { formatTokens } from '../jobs/wording.ts';
import { dotted } from '../ui/text.tsx';

/** One line of the timeline. */
export interface Entry {
  title: string;
  detail?: string | null;
  tone?: 'good' | 'bad' | 'warn' | 'accent';
  /** What opens beneath it. */
  blocks?: { caption: string; text: string }[];
}

const PHASES: Record<CheckPhase, string> = {
  baseline: 'Baseline checks',
  edit: 'Checks after the edit',
  replication: 'Checks in a fresh sandbox',
  contrast: 'New tests on the old code',
  'held-out': 'Held-out checks',
  merge: 'Checks on the merged files',
};

const REPLY_ENDS: Record<ReplyEnd, string> = {
  stop: 'The model replied',
  length: 'The reply hit its length limit',
  looping: 'The reply was stopped for repeating itself',
  broken: 'The reply broke off',
  cancelled: 'The reply was cancelled',
};

const TOOLS: Record<string, string> = {
  read_file: 'Read',
  search: 'Searched',
  edit_file: 'Edited',
  write_file: 'Wrote',
  move_file: 'Moved',
  delete_file: 'Deleted',
  finish: 'Declared the work finished',
  give_up: 'Gave up',
};

export function formatTests({ passed, failed, skipped }: TestCounts): string {
  return [failed && `${formatCount(failed)} failed`, `${formatCount(passed)} passed`, skipped && `${skipped} skipped`]
    .filter(Boolean)
    .join(', ');
}

function outcomeOf(result: CheckResult): string {
  if (result.ending !== 'exited') return result.ending.replaceAll('-', ' ');
  return result.tests ? formatTests(result.tests) : `exit status ${result.exit_code}`;
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function entryOf(event: LoggedEvent): Entry {
  switch (event.type) {
    case 'submitted':
      return { title: 'Submitted', detail: `via ${event.by.client ?? event.by.via}` };
    case 'waiting':
      return { title: event.message, tone: 'warn' };
    case 'note':
      return { title: event.message };
    case 'admitted':
      return { title: 'Admitted', detail: dotted(event.model, event.identity.engine) };
    case 'model-loaded': {
      const context = event.context !== null && `${formatCount(event.context)}-token context`;
      const vram = event.vram_bytes ? `${formatBytes(event.vram_bytes)} VRAM` : null;
      return { title: 'Model loaded', detail: dotted(context, vram, formatDuration(event.duration_ms)) };
    }
    case 'sandbox-ready':
      return { title: 'Sandbox ready', detail: dotted(event.sandbox.engine, event.sandbox.image) };
    case 'attempt-started':
      return { title: `Attempt ${event.attempt}` };
    case 'request-sent': {
      const detail = `${event.exact ? '' : 'about '}${plural(event.prompt_tokens, 'prompt token')}`;
      return { title: `Request ${event.request}`, detail };
    }
    case 'request-done':
      return {
        title: REPLY_ENDS[event.end],
        detail: dotted(event.error, formatTokens(event.usage), formatDuration(event.duration_ms)),
        tone: event.end === 'stop' ? undefined : 'warn',
        blocks: [
          { caption: 'Reasoning', text: event.reasoning },
          { caption: 'Reply', text: event.text },
        ].filter(({ text }) => text),
      };
    case 'tool': {
      const isRefused = event.outcome === 'refused';
      const title =
        `${isRefused ? `Refused: ${event.name}` : (TOOLS[event.name] ?? event.name)} ${event.path ?? ''}`.trim();
      return { title, detail: event.note === `${title}.` ? null : event.note, tone: isRefused ? 'warn' : undefined };
    }
    case 'check': {
      // These two are meant to fail: that is what shows that the checks see the change.
      const mayFail = event.phase === 'baseline' || event.phase === 'contrast';
      return {
        title: `${PHASES[event.phase]} ${event.passed ? 'passed' : 'failed'}`,
        detail: dotted(...event.results.map((result) => dotted(outcomeOf(result), formatDuration(result.duration_ms)))),
        tone: mayFail ? undefined : event.passed ? 'good' : 'bad',
        blocks: event.results.map(({ argv, output }) => ({
          caption: formatCommand(argv),
          text: output || 'No output.',
        })),
      };
    }
    case 'attempt-ended':
      return { title: `Attempt ${event.attempt} ended`, detail: event.reason?.message };
    case 'ended':
      return event.verification === 'passed'
        ? { title: 'Verified', tone: 'good' }
        : { title: event.execution === 'finished' && event.reason ? 'Not verified' : capitalised(event.execution) };
    case 'reviewed':
      return { title: capitalised(event.review), detail: event.note, tone: 'accent' };
    case 'integrated':
      return {
        title: capitalised(event.integration),
        detail: event.reason?.message,
        tone: event.reason ? 'warn' : 'accent',
      };
  }
}
