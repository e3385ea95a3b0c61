import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cached } from '../../bin/runtime/cache.js';
import { executable, npm, say } from '../../bin/runtime/programs.js';

const PLATFORM = `${process.platform}-${process.arch}`;

/** The `node_modules` of one pinned package, installed into the cache. */
export async function fromNpm(name: string, version: string) {
  const folder = await cached(`${name.split('/').at(-1)}-${version}`, async (cwd) => {
    say(`Getting ${name} ${version} from npm…`);
    await writeFile(join(cwd, 'package.json'), '{}');
    await npm(['install', `${name}@${version}`], { cwd });
  });
  return join(folder, 'node_modules');
}

// Each gives a command line. Install scripts stay off, so a native program is taken from its platform's package.

export async function codexProgram() {
  return [process.execPath, join(await fromNpm('@openai/codex', '0.177.4'), '@openai/codex/bin/codex.js')];
}

export async function claudeProgram() {
  const modules = await fromNpm('@anthropic-ai/claude-code', '2.1.358');
  return [join(modules, `@anthropic-ai/claude-code-${PLATFORM}`, executable('claude'))];
}

export async function ccusageProgram() {
  return [process.execPath, join(await fromNpm('ccusage', '20.0.24'), 'ccusage/src/cli.js')];
}
