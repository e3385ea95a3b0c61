export type Keystroke = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

const IS_MAC = navigator.platform.startsWith('Mac');
const MAC_SYMBOLS: Record<string, string> = { Mod: '⌘', Command: '⌘', Control: '⌃', Alt: '⌥', Shift: '⇧' };
const SHORT_NAMES: Record<string, string> = { Mod: 'Ctrl', Control: 'Ctrl', Escape: 'Esc' };

/** A key of the action table as `aria-keyshortcuts` spells it. */
export function ariaChord(key: string): string {
  return key.replace('Mod', IS_MAC ? 'Meta' : 'Control');
}

/** A keystroke in the same spelling. */
export function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }: Keystroke): string {
  // Which modifiers type a symbol depends on the layout: "?" takes Shift, and "[" takes AltGr or Option on many.
  const isSymbol = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  const held = [
    ctrlKey && !(isSymbol && altKey) && 'Control',
    metaKey && 'Meta',
    altKey && !isSymbol && 'Alt',
    shiftKey && !isSymbol && 'Shift',
  ];
  return [...held.filter(Boolean), key.length === 1 ? key.toUpperCase() : key].join('+');
}

/** The key caps to print for a key of the action table or an Electron accelerator. */
export function capsOf(chord: string): string[] {
  const names = IS_MAC ? { ...SHORT_NAMES, ...MAC_SYMBOLS } : SHORT_NAMES;
  return chord
    .replace(/CommandOrControl|CmdOrCtrl/, 'Mod')
    .split('+')
    .map((part) => names[part] ?? part);
}

const PUNCTUATION: Record<string, string> = {
  Backquote: '`',
  Backslash: '\\',
  BracketLeft: '[',
  BracketRight: ']',
  Comma: ',',
  Equal: '=',
  Minus: '-',
  Period: '.',
  Quote: "'",
  Semicolon: ';',
  Slash: '/',
};

/** A keystroke as an Electron accelerator. Null for one that would take ordinary typing from every other program. */
export function acceleratorOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: Keystroke): string | null {
  const named = /^(?:Key|Digit|Arrow)(\w+)$|^(F\d+|Space|Enter|Backspace|Delete|Home|End|PageUp|PageDown)$/.exec(code);
  const last = /^[a-z]$/i.test(key) ? key.toUpperCase() : (named?.[1] ?? named?.[2] ?? PUNCTUATION[code]);
  if (!last || !(ctrlKey || metaKey || altKey || /^F\d/.test(last))) return null;
  const held = [ctrlKey && 'Control', metaKey && (IS_MAC ? 'Command' : 'Super'), altKey && 'Alt', shiftKey && 'Shift'];
  return [...held.filter(Boolean), last].join('+');
}
