import { EventEmitter } from 'node:events';
import { type BrowserWindow, dialog, type MessageBoxOptions, screen } from 'electron';
import { CHANNELS, type Destination, type DockPush, type ShellState } from '../../shared/bridge.ts';
import { reasonOf } from '../../shared/fault.ts';
import { type Box, boundsFor, type Displays, remember } from './placement.ts';
import type { Preferences } from './preferences.ts';

/** Linux has no event for the end of a drag, so a move counts once the window has been still this long. */
const DRAG_SETTLES_MS = 250;

/** The one window: its size, its place and whether it shows. It takes focus only in `summon`. */
export class DockWindow extends EventEmitter<{ change: [] }> {
  readonly native: BrowserWindow;
  readonly #preferences: Preferences;
  #size: ShellState['size'];
  #placed: Box | null = null;
  #settling: NodeJS.Timeout | undefined;

  constructor(native: BrowserWindow, preferences: Preferences) {
    super();
    this.native = native;
    this.#preferences = preferences;
    this.#size = preferences.values.firstRun ? 'panel' : 'strip';
    this.#place();
    native.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true });

    native.on('close', (event) => {
      event.preventDefault();
      this.hide();
    });
    native.on('move', () => {
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.notePlace(), DRAG_SETTLES_MS);
    });
    native.on('show', () => this.emit('change'));
    native.on('hide', () => this.emit('change'));
    native.on('focus', () => this.emit('change'));
    screen.on('display-added', () => this.#place());
    screen.on('display-removed', () => this.#place());
    screen.on('display-metrics-changed', () => this.#place());
  }

  get size(): ShellState['size'] {
    return this.#size;
  }

  get visible(): boolean {
    return this.native.isVisible();
  }

  /** Whether the user has the jobs in front of them now. */
  get isInUse(): boolean {
    return this.#size !== 'strip' && this.native.isFocused();
  }

  resize(size: ShellState['size']): void {
    this.notePlace();
    this.#size = size;
    this.#place();
    this.emit('change');
  }

  /** Shows the dock and leaves the keyboard where it is. */
  appear(): void {
    this.native.showInactive();
    this.#float();
  }

  /** Shows the dock because the user asked for it. */
  summon(to?: Destination): void {
    this.resize(to && this.#size === 'strip' ? 'panel' : this.#size);
    this.native.show();
    this.#float();
    if (to) this.send({ type: 'open', to });
  }

  hide(): void {
    this.notePlace();
    this.native.hide();
  }

  toggle(): void {
    if (this.visible) this.hide();
    else this.summon();
  }

  /** Shows a message box, and resolves with the button that was chosen. */
  async ask(options: MessageBoxOptions): Promise<number> {
    // On macOS a box with no parent halts this process, and so the controller, until it is answered.
    if (process.platform === 'darwin') {
      if (this.#size === 'strip') this.resize('panel');
      this.summon();
    }
    // Anywhere, it could open behind the expanded dock.
    const hasParent = this.visible && this.#size !== 'strip';
    return (await (hasParent ? dialog.showMessageBox(this.native, options) : dialog.showMessageBox(options))).response;
  }

  send(push: DockPush): void {
    if (!this.native.isDestroyed()) this.native.webContents.send(CHANNELS.push, push);
  }

  /** Remembers a drag that has not been recorded yet. */
  notePlace(): void {
    if (this.#settling === undefined) return;
    this.#forgetMove();
    const bounds = this.native.getBounds();
    // Fractional scales round a position by a pixel.
    const placed = this.#placed;
    if (placed && Math.abs(bounds.x - placed.x) <= 1 && Math.abs(bounds.y - placed.y) <= 1) return;
    this.#placed = bounds;
    const places = remember(bounds, this.#preferences.values.places, displays());
    try {
      this.#preferences.update({ places });
    } catch (error) {
      // A full disk must not stop the dock from hiding or quitting.
      console.error(`The dock's place was not saved: ${reasonOf(error).message}`);
    }
  }

  #place(): void {
    // When a display goes, the system moves the window first. That is no choice of the user's.
    this.#forgetMove();
    this.#placed = boundsFor(this.#size, this.#preferences.values.places, displays());
    this.native.setBounds(this.#placed);
  }

  #forgetMove(): void {
    clearTimeout(this.#settling);
    this.#settling = undefined;
  }

  /** X11 window managers forget this when a window is hidden. */
  #float(): void {
    this.native.setAlwaysOnTop(true, 'floating');
  }
}

function displays(): Displays {
  return [screen.getPrimaryDisplay(), ...screen.getAllDisplays()];
}
