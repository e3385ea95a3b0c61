import type { LoggedEvent } from '../../../shared/events.ts';
import { reveal } from '../../../shared/format.ts';
import { type Entry, entryOf } from '../../../shared/timeline.ts';
import { paint } from '../terminal.ts';

export function entryLine({ title, detail }: Entry): string {
  return reveal(detail ? `${title}: ${detail.replace(/\r?\n/g, '; ')}` : title);
}

export function timelineView(events: LoggedEvent[]): string {
  const quoted = (text: string): string => text.replaceAll('\r\n', '\n').trim().replace(/^/gm, '          │ ');
  return events
    .flatMap((event) => {
      const entry = entryOf(event);
      return [
        `${paint('dim', new Date(event.at).toTimeString().slice(0, 8))}  ${entryLine(entry)}`,
        ...(entry.blocks ?? []).flatMap(({ text, minor }) => (minor ? [] : paint('dim', quoted(text)))),
      ];
    })
    .join('\n');
}
