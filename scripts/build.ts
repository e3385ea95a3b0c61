import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { build } from 'esbuild';

const root = new URL('..', import.meta.url).pathname;
process.chdir(root);
await rm('dist', { recursive: true, force: true });

const programs = {
  app: 'main/app/main.ts',
  cli: 'main/cli/main.ts',
  headless: 'main/headless.ts',
  engine: 'main/models/embedded/engine-process.ts',
};

await build({
  entryPoints: Object.fromEntries(Object.entries(programs).filter(([, path]) => existsSync(path))),
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node22',
  external: ['electron', 'original-fs', 'better-sqlite3', 'node-llama-cpp', '*.node'],
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
});

if (existsSync('preload/bridge.ts')) {
  await build({
    entryPoints: ['preload/bridge.ts'],
    outfile: 'dist/preload.cjs',
    bundle: true,
    format: 'cjs',
    external: ['electron'],
  });
}
if (existsSync('renderer/main.tsx')) {
  await build({
    entryPoints: ['renderer/main.tsx'],
    outdir: 'dist/renderer',
    bundle: true,
    splitting: true,
    format: 'esm',
    minify: true,
  });
  await cp('renderer/index.html', 'dist/renderer/index.html');
}
