import { type BrowserWindow, dialog, ipcMain } from 'electron';
import * as z from 'zod';
import { type Call, type Method, type Params, requests } from '../../shared/api.ts';
import {
  AGENT_NAMES,
  type AgentsRequest,
  CHANNELS,
  type Outcome,
  type ShellRequest,
  type ShellState,
} from '../../shared/bridge.ts';
import { reasonOf, refuse } from '../../shared/fault.ts';
import { gitUser } from '../deliver/git-user.ts';
import { openHome } from '../platform/home.ts';
import { PAGE_ORIGIN } from './page.ts';

/** The controller checks `params` against the method's own schema. */
const callSchema = z.object({ method: z.enum(Object.keys(requests) as Method[]), params: z.looseObject({}) });

const shellSchema: z.ZodType<ShellRequest> = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['state', 'hide', 'quit', 'finish-first-run']) }),
  z.object({ type: z.literal('resize'), size: z.enum(['strip', 'panel', 'wide']) }),
  z.object({ type: z.literal('start-at-login'), on: z.boolean() }),
  z.object({ type: z.literal('shortcut'), action: z.enum(['toggle', 'cancel']), accelerator: z.string().max(80) }),
  z.object({ type: z.literal('copy'), text: z.string() }),
  z.object({ type: z.literal('edit'), id: z.string(), path: z.string(), line: z.int().positive() }),
]);

const agentsSchema: z.ZodType<AgentsRequest> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('list') }),
  z.object({ type: z.enum(['connect', 'disconnect']), agent: z.enum(AGENT_NAMES), guidance: z.boolean().optional() }),
]);

interface Services {
  call: Call;
  shell(request: ShellRequest): Promise<ShellState>;
  searchPath(): Promise<string>;
}

/** Answers the preload bridge. */
export function serveBridge(window: BrowserWindow, services: Services): void {
  /** Every channel goes through here: only the dock's own page is heard, and only what its schema allows. */
  function handle<T>(channel: string, schema: z.ZodType<T>, answer: (payload: T) => unknown): void {
    ipcMain.handle(channel, async ({ senderFrame }, payload): Promise<Outcome<unknown>> => {
      try {
        if (senderFrame !== window.webContents.mainFrame || senderFrame.origin !== PAGE_ORIGIN) {
          turnAway('it did not come from its own page');
        }
        const parsed = schema.safeParse(payload);
        if (!parsed.success) turnAway('it was malformed');
        return { ok: true, value: await answer(parsed.data) };
      } catch (error) {
        return { ok: false, reason: reasonOf(error) };
      }
    });
  }

  handle(CHANNELS.call, callSchema, async ({ method, params }) => {
    // Who is asking, and where programs are found, are not the page's to say.
    const { shape } = requests[method];
    if ('by' in shape) params.by = { via: 'dock' };
    if ('search_path' in shape) params.search_path = await services.searchPath();
    if ('git_env' in shape) params.git_env = { ...gitUser(), PATH: await services.searchPath() };
    return services.call(method, params as Params<Method>);
  });
  handle(CHANNELS.shell, shellSchema, services.shell);
  handle(CHANNELS.agents, agentsSchema, async (request) =>
    (await import('../connect/connect.ts')).answerAgents(openHome(), request),
  );
  handle(CHANNELS.pickFolder, z.undefined(), async () => {
    const picked = await dialog.showOpenDialog(window, { title: 'Choose a repository', properties: ['openDirectory'] });
    return picked.filePaths[0] ?? null;
  });
}

function turnAway(why: string): never {
  refuse('bad-request', `The dock refused a request: ${why}.`, 'Restart Understudy.');
}
