import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { Fault } from '../../shared/fault.ts';

/** Where one installation keeps its state. */
export interface Home {
  /** Only this user can enter it. Each part of the product keeps a folder of its own inside. */
  dir: string;
  configFile: string;
}

export function openHome(named: string | undefined = process.env.UNDERSTUDY_HOME): Home {
  const usual = envPaths('understudy', { suffix: '' });
  const dir = named ? resolve(named) : usual.data;
  try {
    mkdirSync(dir, { recursive: true });
    chmodSync(dir, 0o700);
  } catch (error) {
    const cause = `Understudy cannot use ${dir} as its home folder (${(error as NodeJS.ErrnoException).code}).`;
    throw new Fault('bad-home', 'user', cause, 'Set UNDERSTUDY_HOME to a folder that you own.');
  }
  return { dir, configFile: join(named ? dir : usual.config, 'config.toml') };
}

/** A path as a person types it where no shell reads it first: `~` is their own folder. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}
