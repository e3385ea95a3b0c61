import { join } from 'node:path';
import type { Home } from '../platform/home.ts';
import { Pool } from './cell/pool.ts';
import type { Driver } from './driver.ts';
import { baseVariables, mergeVariables } from './environment/variables.ts';
import { openBubblewrap } from './host/bubblewrap.ts';
import { findToolchain } from './host/toolchain.ts';
import { standardLimits } from './limits.ts';
import { Runner } from './runner.ts';
import type { Sandboxes } from './sandbox.ts';

export function createSandboxes(home: Home): Sandboxes {
  const pool = new Pool();
  let opened: Promise<Driver> | undefined;
  const bubblewrap = (): Promise<Driver> => (opened ??= openBubblewrap(join(home.dir, 'sandbox')));
  return {
    async choose({ environment, snapshot, checks, searchPath }) {
      await bubblewrap();
      const programs = [...checks, ...environment.build].flatMap((argv) => argv.slice(0, 1));
      const toolchain = findToolchain(searchPath, programs, snapshot.root, join(snapshot.root, environment.cwd ?? '.'));
      return { engine: 'bubblewrap', image: null, environment, toolchain };
    },
    async open(plan, snapshot) {
      const driver = await bubblewrap();
      const { path, readable, links } = plan.toolchain ?? findToolchain('', [], snapshot.root, snapshot.root);
      const spec = {
        work: snapshot.root,
        limits: standardLimits(driver.capacity),
        network: false,
        layers: [],
        readable: readable.map((at) => ({ source: at, at })),
        writable: [],
        links: Object.entries(links).map(([at, source]) => ({ source, at })),
      };
      const variables = mergeVariables(baseVariables(driver.temp), { PATH: path.join(':') }, plan.environment.env);
      return new Runner(pool, plan, { driver, spec, snapshot, changes: snapshot.files }, variables);
    },
    suggestCheck: async () => null,
    survey: async () => [],
    sweep: async () => {},
    close: () => pool.close(),
  };
}
