import { expect, it } from 'vitest';
import { ACTIONS } from '../../renderer/keys/actions.ts';
import { acceleratorOf, chordOf, type Keystroke } from '../../renderer/keys/chords.ts';

function stroke(key: string, code: string, ...held: ('ctrl' | 'alt' | 'shift' | 'meta')[]): Keystroke {
  const [ctrlKey, altKey, shiftKey, metaKey] = (['ctrl', 'alt', 'shift', 'meta'] as const).map((name) =>
    held.includes(name),
  );
  return { key, code, ctrlKey, altKey, shiftKey, metaKey };
}

it.each([
  [stroke('n', 'KeyN'), 'N'],
  [stroke('N', 'KeyN'), 'N'],
  [stroke('R', 'KeyR', 'shift'), 'Shift+R'],
  [stroke('?', 'Slash', 'shift'), '?'],
  [stroke('[', 'Digit8', 'ctrl', 'alt'), '['],
  [stroke('.', 'Period', 'ctrl'), 'Control+.'],
  [stroke('Enter', 'Enter', 'ctrl', 'shift'), 'Control+Shift+Enter'],
  [stroke('Enter', 'Enter', 'ctrl', 'alt'), 'Control+Alt+Enter'],
])('reads %o as %s', (keystroke, chord) => {
  expect(chordOf(keystroke)).toBe(chord);
});

it.each([
  [stroke('k', 'KeyK', 'ctrl', 'alt'), 'Control+Alt+K'],
  [stroke('˚', 'KeyK', 'alt'), 'Alt+K'],
  [stroke('a', 'KeyQ', 'ctrl'), 'Control+A'],
  [stroke('!', 'Digit1', 'ctrl', 'shift'), 'Control+Shift+1'],
  [stroke('ArrowUp', 'ArrowUp', 'alt'), 'Alt+Up'],
  [stroke('F9', 'F9'), 'F9'],
  [stroke('K', 'KeyK', 'shift'), null],
  [stroke('Control', 'ControlLeft', 'ctrl'), null],
])('records %o as the shortcut %s', (keystroke, accelerator) => {
  expect(acceleratorOf(keystroke)).toBe(accelerator);
});

it('gives a key to two actions only if they are never on screen together', () => {
  const sharing = [...Map.groupBy(Object.values(ACTIONS), ({ key }) => key).values()].filter(
    ({ length }) => length > 1,
  );
  expect(sharing.map((actions) => actions.map(({ label }) => label))).toEqual([
    ['Expand', 'Collapse'],
    ['Pause queue', 'Resume queue'],
  ]);
});
