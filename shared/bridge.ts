import type { Method, Params, Push, Results } from './api.ts';
import type { Reason } from './fault.ts';

export type ShortcutAction = 'toggle' | 'cancel';

/** What the window's shell knows and the page shows. */
export interface ShellState {
  /** `strip` is the collapsed dock, `panel` the expanded one, `wide` the one for review. */
  size: 'strip' | 'panel' | 'wide';
  visible: boolean;
  firstRun: boolean;
  startAtLogin: boolean;
  shortcuts: Record<ShortcutAction, { accelerator: string; taken: boolean }>;
}

export type ShellRequest =
  | { type: 'state' }
  | { type: 'resize'; size: ShellState['size'] }
  | { type: 'hide' }
  | { type: 'quit' }
  | { type: 'finish-first-run' }
  | { type: 'start-at-login'; on: boolean }
  | { type: 'shortcut'; action: ShortcutAction; accelerator: string }
  | { type: 'copy'; text: string }
  /** Opens one of a job's changed files, as it is in the job's repository, in the user's editor. */
  | { type: 'edit'; id: string; path: string; line: number };

export const AGENT_NAMES = ['codex', 'claude', 'cursor', 'opencode'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

/** How a coding agent's own settings stand. `guided` means that its instructions hold the guidance. */
export interface AgentLink {
  agent: AgentName;
  title: string;
  connected: boolean;
  settings_file: string;
  guided: boolean;
  instructions_file: string | null;
  problem: Reason | null;
}

export interface Agents {
  links: AgentLink[];
  guidance: string;
}

export type AgentsRequest =
  | { type: 'list' }
  | { type: 'connect'; agent: AgentName; guidance?: boolean }
  | { type: 'disconnect'; agent: AgentName };

export type Destination = { view: 'jobs' | 'new-task' | 'models' | 'settings' } | { view: 'job'; id: string };

export type DockPush =
  | Push
  | { type: 'shell'; state: ShellState }
  /** From the tray's menu or a notification. */
  | { type: 'open'; to: Destination }
  /** The controller changed hands: everything must be read again. */
  | { type: 'reconnected' };

/** Errors lose their fields on the way to the page, so they cross as values. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; reason: Reason };

/** `window.understudy`: all that the page can do. */
export interface Bridge {
  call<M extends Method>(method: M, params: Params<M>): Promise<Outcome<Results[M]>>;
  shell(request: ShellRequest): Promise<Outcome<ShellState>>;
  agents(request: AgentsRequest): Promise<Outcome<Agents>>;
  pickFolder(): Promise<string | null>;
  pathOf(dropped: File): string;
  onPush(listener: (push: DockPush) => void): () => void;
}

/** The IPC channels behind the bridge. */
export const CHANNELS = {
  call: 'call',
  shell: 'shell',
  agents: 'agents',
  pickFolder: 'pick-folder',
  push: 'push',
} as const;
