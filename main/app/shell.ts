import { EventEmitter } from 'node:events';
import { clipboard } from 'electron';
import type { ShellRequest, ShellState } from '../../shared/bridge.ts';
import { inDock } from '../../shared/dock-words.ts';
import { reasonOf, refuse } from '../../shared/fault.ts';
import type { Home } from '../platform/home.ts';
import type { Activity } from './activity.ts';
import type { Link } from './link.ts';
import { setStartAtLogin, startsAtLogin } from './login-item.ts';
import type { Actions } from './menu.ts';
import type { Preferences } from './preferences.ts';
import { quitOnRequest } from './quit.ts';
import { Shortcuts } from './shortcuts.ts';
import type { DockWindow } from './window.ts';

interface Parts {
  window: DockWindow;
  preferences: Preferences;
  link: Link;
  activity: Activity;
  home: Home;
  searchPath(): Promise<string>;
}

/** What the user can ask of the shell, from the page, the tray or the keyboard, and the state that results. */
export class Shell extends EventEmitter<{ change: [] }> {
  readonly actions: Actions;
  readonly #parts: Parts;
  readonly #shortcuts: Shortcuts;

  constructor(parts: Parts) {
    super();
    const { window, link } = parts;
    this.#parts = parts;
    this.actions = {
      toggle: this.#reporting(() => window.toggle()),
      open: this.#reporting((to) => window.summon(to)),
      request: this.#reporting((request) => this.request(request)),
      pause: this.#reporting((paused) => link.call('pause', { paused })),
      cancel: this.#reporting(async () => {
        const { running } = await link.call('status', {});
        const [oldest] = running.toSorted((a, b) => (a.started_at ?? 0) - (b.started_at ?? 0));
        if (oldest) await link.call('cancel', { id: oldest.id });
      }),
      reviewNext: this.#reporting(async () => {
        const [next] = (await link.call('jobs', { filter: 'review', limit: 1 })).jobs;
        window.summon(next ? { view: 'job', id: next.id } : { view: 'jobs' });
      }),
    };
    this.#shortcuts = new Shortcuts(parts.preferences, this.actions);
    window.on('change', () => this.emit('change'));
  }

  get state(): ShellState {
    const { window, preferences } = this.#parts;
    return {
      size: window.size,
      visible: window.visible,
      firstRun: preferences.values.firstRun,
      startAtLogin: startsAtLogin(),
      shortcuts: this.#shortcuts.state,
    };
  }

  async request(request: ShellRequest): Promise<ShellState> {
    const { window, preferences, activity } = this.#parts;
    switch (request.type) {
      case 'state':
        return this.state;
      case 'resize':
        window.resize(request.size);
        return this.state;
      case 'hide':
        window.hide();
        return this.state;
      case 'quit':
        void quitOnRequest(activity.status, window);
        return this.state;
      case 'copy':
        clipboard.writeText(request.text);
        return this.state;
      case 'edit':
        await this.#edit(request);
        return this.state;
      case 'finish-first-run':
        preferences.update({ firstRun: false });
        break;
      case 'start-at-login':
        setStartAtLogin(request.on);
        break;
      case 'shortcut':
        this.#shortcuts.change(request.action, request.accelerator);
        break;
    }
    this.emit('change');
    return this.state;
  }

  async #edit({ id, path, line }: Extract<ShellRequest, { type: 'edit' }>): Promise<void> {
    const { link, home, searchPath } = this.#parts;
    const { repo, candidate } = (await link.call('job', { id })).receipt;
    if (!candidate?.files.includes(path))
      refuse('no-such-file', `The candidate does not change ${path}.`, 'Open one of the files in its diff.');
    const [{ openInEditor }, { readConfig }] = await Promise.all([
      import('./editor.ts'),
      import('../config/settings.ts'),
    ]);
    await openInEditor({ repo, path, line }, (await readConfig(home)).editor, await searchPath());
  }

  /** A menu item or a key has no page to show its failure on. */
  #reporting<A extends unknown[]>(action: (...args: A) => unknown): (...args: A) => Promise<void> {
    return async (...args) => {
      try {
        await action(...args);
      } catch (error) {
        const { message, remedy } = reasonOf(error);
        await this.#parts.window.ask({ type: 'error', title: 'Understudy', message, detail: inDock(remedy) });
      }
    };
  }
}
