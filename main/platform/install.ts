import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

function packageAround(dir: string): string {
  return existsSync(join(dir, 'package.json')) ? dir : packageAround(dirname(dir));
}

const root = packageAround(import.meta.dirname);

/** A file that ships with Understudy, such as `dist/engine.js`, whether this code runs from source or bundled. */
export function installedPath(...parts: string[]): string {
  return join(root, ...parts);
}

/** The environment in which `process.execPath` acts as plain Node, even when it is Electron. */
export function nodeEnvironment(): NodeJS.ProcessEnv {
  return process.versions.electron ? { ...process.env, ELECTRON_RUN_AS_NODE: '1', ELECTRON_NO_ASAR: '1' } : process.env;
}
