import type { Push } from '../../shared/api.ts';
import { type Batch, progressOf, progressText } from '../../shared/batches.ts';
import { dotted, formatBytes, formatDuration, oneLine, reveal } from '../../shared/format.ts';
import type { Progress } from '../../shared/machine.ts';
import { hasEnded } from '../../shared/receipt.ts';
import { entryOf } from '../../shared/timeline.ts';
import type { Context } from './context.ts';
import { paint } from './terminal.ts';
import { headline } from './views/receipt.ts';
import { entryLine } from './views/timeline.ts';

const REDRAW_MS = 200;
/** Without a terminal, each step is a line, said once however often a command tries again. */
const said = new Set<string>();
const CLEAR_LINE = '\r\x1b[K';

function downloadText({ message, done, total }: Progress): string {
  if (done === undefined || !total) return message;
  return `${message} ${Math.floor((100 * done) / total)}%${total > 2 ** 20 ? ` of ${formatBytes(total)}` : ''}`;
}

/** Says what should stay on the screen, and returns what the last line should be from now on, if that changes. */
type Listener = (push: Push, say: (line: string) => void) => string | undefined;

function timelineOf(ids: string[]): Listener {
  return (push, say) => {
    if (push.type === 'job' && ids.includes(push.receipt.id)) return push.receipt.step ?? '';
    if (push.type === 'text' && ids.includes(push.id)) {
      const speed = push.tokens_per_second === null ? '' : ` at ${push.tokens_per_second.toFixed(1)} tokens a second`;
      return `${push.text ? 'Writing' : 'Thinking'}${speed}`;
    }
    if (push.type === 'event' && ids.includes(push.id) && push.event.type !== 'ended')
      say(`${ids.length > 1 ? `${push.id} ` : ''}  ${entryLine(entryOf(push.event))}`);
    return undefined;
  };
}

/** A line as each job of a batch ends, in place of their timelines. */
export function progressOfBatch({ id, jobs }: Batch): Listener {
  const latest = new Map(jobs.map((job) => [job.id, job]));
  return (push, say) => {
    if (push.type !== 'job' || push.receipt.batch?.id !== id) return undefined;
    const { receipt } = push;
    const before = latest.get(receipt.id);
    latest.set(receipt.id, receipt);
    const all = [...latest.values()];
    const progress = progressText(progressOf(all, Date.now()));
    if (hasEnded(receipt) && !(before && hasEnded(before)))
      say(`  ${receipt.id}  ${paint(...headline(receipt))}  ${oneLine(receipt.objective)}  ${paint('dim', progress)}`);
    const running = all.find(({ execution }) => execution === 'running');
    return dotted(progress, (running ?? all.find(({ step }) => step))?.step);
  };
}

/**
 * Shows on standard error what happens to these jobs, and any download, while `work` runs. A terminal also gets a
 * last line that is redrawn in place.
 */
export async function showingProgress<T>(
  { onPush }: Pick<Context, 'onPush'>,
  ids: string[],
  work: () => Promise<T>,
  listener: Listener = timelineOf(ids),
): Promise<T> {
  const { stderr } = process;
  const started = performance.now();
  let status = '';
  const say = (line: string): void => {
    stderr.write(`${stderr.isTTY ? CLEAR_LINE : ''}${line}\n`);
  };

  const hear = (push: Push): void => {
    if (push.type === 'progress') {
      const { progress } = push;
      status = progress ? downloadText(progress) : '';
      // Without a terminal, a line for each tenth.
      const milestone = status.replace(/\d%.*/, '');
      if (progress && !stderr.isTTY && !said.has(milestone)) say(reveal(status));
      said.add(milestone);
    } else {
      status = listener(push, say) ?? status;
    }
  };
  const redraw = (): void => {
    const line = status && `${status}… ${formatDuration(performance.now() - started)}`;
    stderr.write(`${CLEAR_LINE}${line && `  ${oneLine(line, stderr.columns - 3)}`}`);
  };

  const stop = onPush(hear);
  const timer = stderr.isTTY ? setInterval(redraw, REDRAW_MS) : undefined;
  try {
    return await work();
  } finally {
    stop();
    clearInterval(timer);
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  }
}
