import type { LoggedEvent } from '../../../shared/events.ts';
import { reveal } from '../../../shared/format.ts';
import type { StoredPrompt } from '../../../shared/prompts.ts';
import { type Block, type Entry, entryOf, NO_PROMPT, promptBlocks } from '../../../shared/timeline.ts';
import { paint } from '../terminal.ts';

export function entryLine({ title, detail }: Entry): string {
  return reveal(detail ? `${title}: ${detail.replace(/\r?\n/g, '; ')}` : title);
}

function quoted(text: string): string {
  return paint('dim', text.replaceAll('\r\n', '\n').trim().replace(/^/gm, '          │ '));
}

/** What stands beneath an event in a log that shows all that the model was sent and all that it said. */
function saidIn(event: LoggedEvent, blocks: Block[], prompts: StoredPrompt[]): Block[] | null {
  if (event.type === 'request-done') return blocks;
  if (event.type !== 'request-sent') return null;
  const prompt = prompts.find(({ request }) => request === event.request);
  return prompt ? promptBlocks(prompt) : [{ caption: 'Prompt', text: NO_PROMPT }];
}

export function timelineView(events: LoggedEvent[], prompts?: StoredPrompt[]): string {
  return events
    .flatMap((event) => {
      const { blocks = [], ...entry } = entryOf(event);
      const said = prompts && saidIn(event, blocks, prompts);
      return [
        `${paint('dim', new Date(event.at).toTimeString().slice(0, 8))}  ${entryLine(entry)}`,
        ...(said
          ? said.flatMap(({ caption, text }) => [`          ${reveal(caption)}:`, quoted(text)])
          : blocks.flatMap(({ text, minor }) => (minor ? [] : quoted(text)))),
      ];
    })
    .join('\n');
}
