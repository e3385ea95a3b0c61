#!/usr/bin/env node
// The `understudy` command. It is plain JavaScript, because an old Node must get far enough to hand over to a new one.
import { existsSync } from 'node:fs';
import nodeModule from 'node:module';
import { isSupported } from './runtime/version.js';

const cli = new URL('../dist/cli.js', import.meta.url);

if (!existsSync(cli)) {
  process.stderr.write('Understudy is not built. Run `npm run setup` in its checkout, before any `npm pack`.\n');
  process.exitCode = 1;
} else if (isSupported(process.version)) {
  nodeModule.enableCompileCache();
  await import(cli.href);
} else {
  const { supportedNode } = await import('./runtime/node.js');
  const { handOver, reportSetupError } = await import('./runtime/hand-over.js');
  await supportedNode().then((node) => handOver(node, process.argv.slice(1)), reportSetupError);
}
