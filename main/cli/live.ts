import type { Push } from '../../shared/api.ts';
import { formatBytes, formatDuration, oneLine, reveal } from '../../shared/format.ts';
import type { Progress } from '../../shared/machine.ts';
import { entryOf } from '../../shared/timeline.ts';
import type { Context } from './context.ts';
import { entryLine } from './views/timeline.ts';

const REDRAW_MS = 200;
/** Without a terminal, each step is a line, said once however often a command tries again. */
const said = new Set<string>();
const CLEAR_LINE = '\r\x1b[K';

function progressText({ message, done, total }: Progress): string {
  if (done === undefined || !total) return message;
  return `${message} ${Math.floor((100 * done) / total)}%${total > 2 ** 20 ? ` of ${formatBytes(total)}` : ''}`;
}

/**
 * Shows on standard error what happens to these jobs, and any download, while `work` runs. A terminal also gets a
 * last line that is redrawn in place.
 */
export async function showingProgress<T>(
  { onPush }: Pick<Context, 'onPush'>,
  ids: string[],
  work: () => Promise<T>,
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
      status = progress ? progressText(progress) : '';
      // Without a terminal, a line for each tenth.
      const milestone = status.replace(/\d%.*/, '');
      if (progress && !stderr.isTTY && !said.has(milestone)) say(reveal(status));
      said.add(milestone);
    } else if (push.type === 'job' && ids.includes(push.receipt.id)) {
      status = push.receipt.step ?? '';
    } else if (push.type === 'text' && ids.includes(push.id)) {
      const speed = push.tokens_per_second === null ? '' : ` at ${push.tokens_per_second.toFixed(1)} tokens a second`;
      status = `${push.text ? 'Writing' : 'Thinking'}${speed}`;
    } else if (push.type === 'event' && ids.includes(push.id) && push.event.type !== 'ended') {
      say(`${ids.length > 1 ? `${push.id} ` : ''}  ${entryLine(entryOf(push.event))}`);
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
