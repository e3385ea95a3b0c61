import { expect } from '@playwright/test';
import { run } from '../../main/platform/run.ts';

const TRAY_COLOURS = {
  idle: '#737A8C',
  working: '#3B76F0',
  review: '#1F9550',
  unproved: '#C9680A',
  paused: '#B87408',
  error: '#E0443E',
};

/** The X display as a user meets it: a real pointer, real keys and the window manager's own account of things. */
export class Desktop {
  readonly #env: NodeJS.ProcessEnv;

  constructor(display: Record<string, string>) {
    this.#env = { ...process.env, ...display };
  }

  async press(...keys: string[]) {
    await this.#xdotool('key', '--delay', '60', ...keys);
  }

  async click(x: number, y: number, button: 'left' | 'right' = 'left') {
    await this.#xdotool('mousemove', x, y, 'sleep', 0.05, 'click', button === 'left' ? 1 : 3);
  }

  async drag(x: number, y: number, right: number, down: number) {
    const steps = [0.05, 0.1, 0.5, 1].flatMap((part) => ['mousemove', x + right * part, y + down * part, 'sleep', 0.1]);
    await this.#xdotool('mousemove', x, y, 'sleep', 0.1, 'mousedown', 1, 'sleep', 0.1, ...steps, 'mouseup', 1);
  }

  /** The middle of the first icon in the tray, which fills from the right. */
  async trayIcon() {
    const tray = await this.#xdotool('search', '--onlyvisible', '--class', 'trayer');
    const info = await this.#run('xwininfo', ['-id', tray.split('\n')[0]]);
    const [left, top, width] = [...info.matchAll(/(?:Absolute upper-left .|Width): +(\d+)/g)].map((match) =>
      Number(match[1]),
    );
    return { x: left + width - 12, y: top + 12 };
  }

  async clickTray(button: 'left' | 'right' = 'left') {
    const { x, y } = await this.trayIcon();
    await this.click(x, y, button);
  }

  /** Picks the nth item that is enabled, counting from the top, or from the bottom when negative. */
  async chooseFromTray(nth: number) {
    const windows = async () => (await this.#xdotool('search', '--onlyvisible', '--name', '')).split('\n').length;
    const before = await windows();
    await this.clickTray('right');
    await expect.poll(windows).toBeGreaterThan(before);
    await this.press(...Array(Math.abs(nth)).fill(nth < 0 ? 'Up' : 'Down'), 'Return');
  }

  /** The state whose icon is drawn in the tray, told by its colour. */
  async trayState() {
    const { x, y } = await this.trayIcon();
    const shown = await this.#run('import', [
      '-window',
      'root',
      '-crop',
      `24x24+${x - 12}+${y - 12}`,
      '-depth',
      '8',
      'txt:-',
    ]);
    return Object.entries(TRAY_COLOURS).find(([, colour]) => shown.includes(colour))?.[0];
  }

  /** The title of the window that has the keyboard. */
  focused() {
    return this.#xdotool('getactivewindow', 'getwindowname');
  }

  async activate(title: string) {
    await this.#xdotool('search', '--sync', '--onlyvisible', '--name', `^${title}$`, 'windowactivate', '--sync');
  }

  /** The titles of the windows on screen apart from the tray, the topmost first. */
  async stack() {
    const ids = (await this.#run('xprop', ['-root', '_NET_CLIENT_LIST_STACKING'])).match(/0x\w+/g) ?? [];
    const titles = await Promise.all(ids.toReversed().map((id) => this.#xdotool('getwindowname', id)));
    return titles.filter((title) => title !== 'panel');
  }

  async screenshot(file: string) {
    await this.#run('import', ['-window', 'root', file]);
  }

  #xdotool(...args: (string | number)[]) {
    return this.#run('xdotool', args.map(String));
  }

  async #run(program: string, args: string[]) {
    return (await run(program, args, { env: this.#env, timeoutMs: 20_000 })).stdout.toString().trim();
  }
}
