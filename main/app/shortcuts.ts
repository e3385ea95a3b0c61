import { globalShortcut } from 'electron';
import type { ShellState, ShortcutAction } from '../../shared/bridge.ts';
import { refuse } from '../../shared/fault.ts';
import { keysOf } from './accelerator.ts';
import type { Preferences } from './preferences.ts';

/** The system-wide shortcuts. An empty accelerator turns one off. */
export class Shortcuts {
  readonly #preferences: Preferences;
  readonly #actions: Record<ShortcutAction, () => void>;
  #state: ShellState['shortcuts'];

  constructor(preferences: Preferences, actions: Record<ShortcutAction, () => void>) {
    this.#preferences = preferences;
    this.#actions = actions;
    this.#state = this.#register();
  }

  get state(): ShellState['shortcuts'] {
    return this.#state;
  }

  /** Keys that another program holds are kept, marked as taken, and tried again at the next start. */
  change(action: ShortcutAction, accelerator: string): void {
    const other = this.#state[action === 'toggle' ? 'cancel' : 'toggle'];
    const keys = accelerator && keysOf(accelerator);
    if (keys && other.accelerator && !other.taken && keys === keysOf(other.accelerator)) {
      refuse('shortcut-in-use', "The dock's other shortcut uses those keys.", 'Choose other keys.');
    }
    this.#preferences.update({ [action]: accelerator });
    this.#state = this.#register();
  }

  #register(): ShellState['shortcuts'] {
    globalShortcut.unregisterAll();
    return { toggle: this.#claim('toggle'), cancel: this.#claim('cancel') };
  }

  #claim(action: ShortcutAction): ShellState['shortcuts'][ShortcutAction] {
    const accelerator = this.#preferences.values[action];
    if (accelerator === '') return { accelerator, taken: false };
    try {
      return { accelerator, taken: !globalShortcut.register(accelerator, this.#actions[action]) };
    } catch {
      // Electron throws for a key that this system does not have.
      return { accelerator, taken: true };
    }
  }
}
