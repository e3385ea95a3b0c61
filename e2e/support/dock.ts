// The fixture of every spec: the real app, on a display and in a home of its own, with a scripted model.
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test';
import { connect } from '../../main/api/client.ts';
import { installedPath } from '../../main/platform/install.ts';
import type { Call } from '../../shared/api.ts';
import type { Bridge, ShellRequest } from '../../shared/bridge.ts';
import { type Display, startDisplay } from '../../test/support/display.ts';
import { CHECK, exampleRepo, FIX, OBJECTIVE, STALL } from '../../test/support/example.ts';
import { type ScriptedModel, type ScriptedReply, startScriptedModel } from '../../test/support/scripted-model.ts';
import { Desktop } from './desktop.ts';
import { ELECTRON_FLAGS, type Installation, install } from './installation.ts';

export { expect };

interface Options {
  theme: 'light' | 'dark';
  scale: number;
  firstRun: boolean;
}

/** What the model answers to a prompt that holds the key. Any other prompt gets the fix for the example. */
type Replies = Map<string, ScriptedReply>;

export function startModel(replies: Replies) {
  return startScriptedModel(({ prompt }) => [...replies].findLast(([key]) => prompt.includes(key))?.[1] ?? FIX);
}

export function configFor(model: ScriptedModel) {
  return `default_model = "scripted"\n${model.profile('scripted')}${model.profile('other')}`;
}

interface Job {
  objective?: string;
  repo?: string;
  reply?: ScriptedReply;
  /** Any other field of a task. */
  [field: string]: unknown;
}

export class Dock {
  app!: ElectronApplication;
  /** A new page after each start. */
  page!: Page;
  readonly installation: Installation;
  readonly model: ScriptedModel;
  readonly #replies: Replies;
  readonly #options: Options;
  #exited: Promise<unknown> | null = null;

  constructor(installation: Installation, model: ScriptedModel, replies: Replies, options: Options) {
    this.installation = installation;
    this.model = model;
    this.#replies = replies;
    this.#options = options;
  }

  /** Resolves once the page can reach a controller. */
  async start() {
    const { theme, scale } = this.#options;
    this.app = await _electron.launch({
      args: [installedPath(), `--force-device-scale-factor=${scale}`, ...ELECTRON_FLAGS],
      env: this.installation.env,
      colorScheme: theme,
    });
    this.#exited = this.app.waitForEvent('close', { timeout: 0 }).then(() => (this.#exited = null));
    this.page = await this.app.firstWindow();
    await this.page.waitForURL('understudy://dock/*');
    await this.app.evaluate(({ nativeTheme }, theme) => {
      nativeTheme.themeSource = theme;
    }, theme);
    await this.page.evaluate(() => (window as unknown as { understudy: Bridge }).understudy.call('status', {}));
  }

  get isRunning() {
    return this.#exited !== null;
  }

  async stop() {
    if (this.isRunning) await this.app.close();
  }

  async restart() {
    await this.stop();
    await this.start();
  }

  /** Calls the controller over its socket, as the CLI would. */
  readonly call: Call = async (method, params) => {
    const connection = await connect(this.installation.home);
    if (!connection) throw new Error('No controller is listening.');
    return connection.call(method, params).finally(() => connection.close());
  };

  /** Asks the shell through the bridge, as the page would. */
  async shell(request: ShellRequest = { type: 'state' }) {
    const outcome = await this.page.evaluate(
      (request) => (window as unknown as { understudy: Bridge }).understudy.shell(request),
      request,
    );
    if (!outcome.ok) throw new Error(outcome.reason.message);
    return outcome.value;
  }

  bounds() {
    return this.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());
  }

  teach(objective: string, reply: ScriptedReply) {
    this.#replies.set(objective, reply);
  }

  /** By default, the example in a new repository, and a model that solves it. */
  async submit({ objective = OBJECTIVE, repo = exampleRepo(), reply, ...task }: Job = {}) {
    if (reply !== undefined) this.teach(objective, reply);
    const tasks = [{ objective, checks: [CHECK], ...task }];
    return (await this.call('submit', { repo, tasks, by: { via: 'terminal' } }))[0];
  }

  /** Submits a job and waits for its end. */
  async finishedJob(job: Job = {}) {
    const { id } = await this.submit(job);
    return (await this.call('wait', { ids: [id] }))[0];
  }

  /** Submits a job and waits until the model is in the middle of a reply that never ends. */
  async runningJob(job: Job = {}) {
    const asked = this.model.request(this.model.requests.length);
    const { id } = await this.submit({ objective: 'Think about it for ever', reply: STALL, ...job });
    await asked;
    return this.receipt(id);
  }

  async receipt(id: string) {
    return (await this.call('job', { id })).receipt;
  }
}

interface Fixtures {
  display: Display;
  desktop: Desktop;
  replies: Replies;
  model: ScriptedModel;
  installation: Installation;
  /** The dock before its start, for a spec that must prepare something first. */
  unstarted: Dock;
  dock: Dock;
}

export const test = base.extend<Options & Fixtures>({
  theme: ['light', { option: true }],
  scale: [1, { option: true }],
  firstRun: [false, { option: true }],

  async display({ scale }, use) {
    const display = await startDisplay({ width: 1400 * scale, height: 900 * scale });
    await use(display);
    await display.stop();
  },
  desktop: ({ display }, use) => use(new Desktop(display.env)),
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  replies: ({}, use) => use(new Map()),
  async model({ replies }, use) {
    const model = await startModel(replies);
    await use(model);
    await model.stop();
  },
  async installation({ display, model, firstRun }, use) {
    await use(install(configFor(model), { firstRun, env: display.env }));
  },
  async unstarted({ installation, model, replies, theme, scale, firstRun }, use) {
    const dock = new Dock(installation, model, replies, { theme, scale, firstRun });
    await use(dock);
    await dock.stop();
  },
  async dock({ unstarted }, use) {
    await unstarted.start();
    await use(unstarted);
  },
});
