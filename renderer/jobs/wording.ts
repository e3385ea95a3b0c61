import { formatTokens } from '../../shared/format.ts';
import { hasEnded, type Receipt } from '../../shared/receipt.ts';

/** Nothing before the first request, nor while one is under way and the totals are not yet known. */
export function tokensText(job: Receipt): string | null {
  const { usage } = job;
  return usage.requests === 0 || (!hasEnded(job) && usage.output_tokens === null) ? null : formatTokens(usage);
}

/** As a stopwatch shows it, so that its width holds still. */
export function formatStopwatch(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const pad = (part: number): string => String(part % 60).padStart(2, '0');
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes)}`}:${pad(seconds)}`;
}

/** The time of day for today, else the date. Neither goes out of date by the minute, so no timer is needed. */
export function formatMoment(at: number, nowMs: number): string {
  const date = new Date(at);
  return date.toDateString() === new Date(nowMs).toDateString() ? clock().format(date) : calendar().format(date);
}

// Making a formatter loads locale data, which start-up should not wait for and a row should not repeat.
function formatter(options: Intl.DateTimeFormatOptions): () => Intl.DateTimeFormat {
  let made: Intl.DateTimeFormat | undefined;
  return () => (made ??= new Intl.DateTimeFormat(undefined, options));
}

const clock = formatter({ hour: 'numeric', minute: '2-digit' });
const calendar = formatter({ month: 'short', day: 'numeric' });
