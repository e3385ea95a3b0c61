import { afterAll } from 'vitest';
import type { Home } from '../../main/platform/home.ts';
import type { Snapshot } from '../../main/platform/tree.ts';
import { createSandboxes } from '../../main/sandbox/index.ts';
import type { Run, Sandbox, Sandboxes, SandboxRequest } from '../../main/sandbox/sandbox.ts';
import type { Engine, Environment } from '../../shared/sandbox.ts';
import { sandboxSettingsSchema } from '../../shared/sandbox.ts';
import { testDocker } from '../support/docker.ts';
import { overlayOf, tempHome } from '../support/repo.ts';

export const ENGINES = ['bubblewrap'] as const;
export const never = new AbortController().signal;

const made: Sandboxes[] = [];
afterAll(() => Promise.all(made.map((sandboxes) => sandboxes.close())));

export function testSandboxes(home: Home = tempHome()) {
  const sandboxes = createSandboxes(home);
  made.push(sandboxes);
  return sandboxes;
}

export type Options = Partial<Environment> & { checks?: string[][]; searchPath?: string; settings?: object };

export async function requestFor(engine: Engine | 'auto', snapshot: Snapshot, options: Options = {}) {
  const { checks = [['sh']], searchPath = process.env.PATH ?? '', settings, ...environment } = options;
  const docker = engine === 'docker' ? await testDocker() : null;
  if (docker) process.env.DOCKER_HOST = docker.host;
  return {
    settings: sandboxSettingsSchema.parse({ engine, image: docker?.image, ...settings }),
    environment: { env: {}, include_ignored: [], build: [], ...environment },
    snapshot,
    checks,
    searchPath,
  } satisfies SandboxRequest;
}

export async function openOn(sandboxes: Sandboxes, engine: Engine, snapshot: Snapshot, options: Options = {}) {
  const plan = await sandboxes.choose(await requestFor(engine, snapshot, options), () => {});
  return sandboxes.open(plan, snapshot, () => {}, never);
}

/** A string is a line of shell. */
export function runOf(commands: (string | string[])[], more: Partial<Run> = {}): Run {
  return {
    overlay: overlayOf({}),
    commands: commands.map((each) => ({ argv: typeof each === 'string' ? ['sh', '-c', each] : each, env: {} })),
    aux: {},
    collect: [],
    witness: [],
    timeoutMs: 60_000,
    ...more,
  };
}

export async function runOne(sandbox: Sandbox, command: string | string[], more: Partial<Run> = {}) {
  const [result] = (await sandbox.run(runOf([command], more), never)).results;
  if (!result) throw new Error('No result');
  return result;
}
