import { refuse } from '../../shared/fault.ts';

const KEY =
  /^([!-*,-~]|F([1-9]|1\d|2[0-4])|Plus|Space|Tab|Backspace|Delete|Insert|Return|Enter|Up|Down|Left|Right|Home|End|PageUp|PageDown|Esc(ape)?|num(\d|dec|add|sub|mult|div))$/i;

/** The key that each spelling of a modifier stands for. */
function modifiers(platform: NodeJS.Platform): Map<string, string> {
  const primary = platform === 'darwin' ? 'super' : 'control';
  return new Map([
    ...['commandorcontrol', 'cmdorctrl'].map((name) => [name, primary] as const),
    ...['super', 'meta', 'command', 'cmd'].map((name) => [name, 'super'] as const),
    ...['control', 'ctrl'].map((name) => [name, 'control'] as const),
    ...['alt', 'option'].map((name) => [name, 'alt'] as const),
    ['shift', 'shift'],
  ]);
}

/**
 * One spelling for all the ways to write a key combination. Throws a `Fault` for one that is malformed, or that would
 * swallow ordinary typing in every other program.
 */
export function keysOf(accelerator: string, platform: NodeJS.Platform = process.platform): string {
  const words = accelerator.toLowerCase().split('+');
  const key = words.pop() ?? '';
  const held = words.map((word) => modifiers(platform).get(word));
  const isTyping = held.every((modifier) => modifier === 'shift') && !/^f\d/.test(key);
  if (!KEY.test(key) || held.includes(undefined) || isTyping) {
    const remedy = 'Use Control, Alt or Command with one key, or a function key.';
    refuse('bad-shortcut', `"${accelerator}" cannot be a global shortcut.`, remedy);
  }
  return [...new Set(held.sort()), key].join('+');
}
