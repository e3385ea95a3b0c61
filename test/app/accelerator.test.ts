import { expect, it } from 'vitest';
import { keysOf } from '../../main/app/accelerator.ts';

it('reads every spelling of the same keys alike', () => {
  expect(keysOf('CommandOrControl+Alt+U', 'linux')).toBe(keysOf('alt+ctrl+u', 'linux'));
  expect(keysOf('CommandOrControl+Alt+U', 'darwin')).toBe(keysOf('Option+Cmd+U', 'darwin'));
  expect(keysOf('CommandOrControl+U', 'darwin')).not.toBe(keysOf('Control+U', 'darwin'));
});

it.each(['F9', 'Shift+F24', 'Super+Space', 'Control+Plus', 'Alt+/', 'Control+num5'])('takes %s', (accelerator) => {
  expect(keysOf(accelerator)).toContain(accelerator.split('+').at(-1)?.toLowerCase());
});

it.each(['U', 'Shift+U', 'Enter', 'Control', 'Control+', 'Control+Alt', 'Hyper+U', 'Control+U+I', 'Alt+é', 'F25'])(
  'refuses %s',
  (accelerator) => {
    expect(() => keysOf(accelerator)).toThrow('cannot be a global shortcut');
  },
);
