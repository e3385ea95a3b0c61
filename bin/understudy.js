#!/usr/bin/env node
// The `understudy` command. It is plain JavaScript, because an old Node must get far enough to hand over to a new one.
import { isSupported } from './runtime/version.js';

const cli = new URL('../dist/cli.cjs', import.meta.url);
// Importing one of Node's modules would load its lazy parts too, and slow every command.
const { existsSync } = isSupported(process.version) ? process.getBuiltinModule('node:fs') : await import('node:fs');

if (!existsSync(cli)) {
  process.stderr.write('Understudy is not built. Run `npm run setup` in its checkout, before any `npm pack`.\n');
  process.exitCode = 1;
} else if (isSupported(process.version)) {
  const { enableCompileCache, createRequire } = process.getBuiltinModule('node:module');
  enableCompileCache();
  createRequire(cli)('./cli.cjs');
} else {
  const { supportedNode } = await import('./runtime/node.js');
  const { handOver, reportSetupError } = await import('./runtime/hand-over.js');
  await supportedNode().then((node) => handOver(node, process.argv.slice(1)), reportSetupError);
}
