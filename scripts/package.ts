// Packages what is in dist/ for this system. With --dir it stops at the unpacked app, which needs no download.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'electron-builder';
import lock from '../package-lock.json' with { type: 'json' };
import { ensureElectron } from './parts/electron.ts';
import { root } from './root.js';

const { values } = parseArgs({ options: { dir: { type: 'boolean' }, out: { type: 'string', default: 'release' } } });
const { platform, arch } = process;

/** The packages with native code and all that they need. Everything else is bundled into dist/. */
const runtimePackages = Object.entries(lock.packages)
  .filter(([path, entry]) => path !== '' && !('dev' in entry || 'devOptional' in entry))
  .map(([path]) => `${path.replace('node_modules/', '')}/**`);

const unused = [
  '**/*.{map,d.ts}',
  '**/.bin',
  '@typescript',
  'better-sqlite3/{deps,src}',
  `better-sqlite3/prebuilds/!(${platform}-${arch}.node)`,
  'node-llama-cpp/llama/gitRelease.bundle',
  `@node-llama-cpp/!(*-${arch}|*-${arch}-*)`,
  // Vulkan serves NVIDIA cards too, in a seventh of the space.
  '@node-llama-cpp/*-cuda*',
];

await ensureElectron();
await build({
  projectDir: root,
  dir: values.dir,
  publish: 'never',
  config: {
    directories: { output: values.out },
    // The Electron that the tests ran is the one that ships.
    electronDist: realpathSync(join(root, 'node_modules', 'electron', 'dist')),
    // Native code comes prebuilt. Packages are taken from the lock file, since electron-builder's own search only
    // warns when it misses one.
    beforeBuild: () => false,
    extraResources: [
      {
        from: realpathSync(join(root, 'node_modules')),
        to: 'app/node_modules',
        filter: [...runtimePackages, ...unused.map((glob) => `!${glob}{,/**}`)],
      },
    ],
  },
});
