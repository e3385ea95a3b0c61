import type { FileDiff } from '../../../shared/candidate.ts';
import { paint } from '../terminal.ts';

const LINE_STYLES = { '+': 'green', '-': 'red', '\\': 'dim' } as const;

function heading({ path, old_mode, new_mode, binary, added, removed }: FileDiff): string {
  const change = !old_mode ? 'new' : !new_mode ? 'deleted' : old_mode !== new_mode ? `now ${new_mode}` : '';
  const facts = [change, binary ? 'binary' : `+${added} −${removed}`].filter(Boolean).join(', ');
  return `${paint('bold', path.replaceAll('\n', '⟨U+000A⟩'))} ${paint('dim', facts)}`;
}

/** For reading: hidden characters are spelt out, so this is not a patch. */
export function diffView(files: FileDiff[]): string {
  const line = (text: string): string =>
    paint(LINE_STYLES[text[0] as keyof typeof LINE_STYLES] ?? 'none', text.replace(/\r$/, ''));
  return files
    .map((file) =>
      [
        heading(file),
        ...file.hunks.flatMap(({ new_start, lines }) => [paint('cyan', `@@ line ${new_start}`), ...lines.map(line)]),
      ].join('\n'),
    )
    .join('\n\n');
}
