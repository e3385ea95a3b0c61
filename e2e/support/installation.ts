import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newUser } from '../../test/support/user.ts';

export type Installation = ReturnType<typeof newUser>;

/** Chromium's own sandbox refuses to run as root. */
export const ELECTRON_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** A user of their own, who starts the dock from a terminal and has no desktop session bus. */
export function install(config: string, { firstRun = false, env = {} } = {}): Installation {
  const user = newUser(config, { DBUS_SESSION_BUS_ADDRESS: 'disabled:', TERM: 'xterm', ...env });
  if (!firstRun) writeFileSync(join(user.home.dir, 'dock.json'), JSON.stringify({ firstRun }));
  return user;
}
