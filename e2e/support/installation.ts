import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../../main/platform/home.ts';
import { tempFolder, tempHome } from '../../test/support/repo.ts';

/** A user of their own: nothing of this machine's settings, logs, servers or desktop session is in reach. */
export interface Installation {
  home: Home;
  env: Record<string, string>;
}

/** Chromium's own sandbox refuses to run as root. */
export const ELECTRON_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

const SANDBOX = process.platform === 'darwin' ? 'seatbelt' : 'bubblewrap';

/** `models` is the start of config.toml. */
export function install(models: string, { firstRun = false, env = {} } = {}): Installation {
  const home = tempHome();
  const user = tempFolder();
  writeFileSync(home.configFile, `${models}[sandbox]\nengine = "${SANDBOX}"\n`);
  if (!firstRun) writeFileSync(join(home.dir, 'dock.json'), JSON.stringify({ firstRun }));
  const { ELECTRON_RUN_AS_NODE: _, ...inherited } = process.env;
  return {
    home,
    env: {
      ...inherited,
      HOME: user,
      XDG_CONFIG_HOME: join(user, '.config'),
      CODEX_HOME: join(user, '.codex'),
      CLAUDE_CONFIG_DIR: join(user, '.claude'),
      DBUS_SESSION_BUS_ADDRESS: 'disabled:',
      TERM: 'xterm',
      UNDERSTUDY_HOME: home.dir,
      UNDERSTUDY_DISCOVER: '',
      ...env,
    },
  };
}
