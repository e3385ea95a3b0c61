import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { connect } from '../../main/api/client.ts';
import { installedPath } from '../../main/platform/install.ts';
import { ISOLATION } from './isolation.ts';
import { tempFolder, tempHome } from './repo.ts';

export const OS_SANDBOX = process.platform === 'darwin' ? 'seatbelt' : 'bubblewrap';

/**
 * Someone at a command line, with a home folder of their own: nothing of this machine's settings, logs or servers is
 * in reach. `config` is their config.toml; unless it has a `[sandbox]` table, checks run in the OS sandbox.
 */
export function newUser(config: string, moreEnv: Record<string, string> = {}) {
  const home = tempHome();
  const own = tempFolder();
  const configure = (toml: string) =>
    writeFileSync(
      home.configFile,
      toml.includes('[sandbox]') ? toml : `${toml}\n[sandbox]\nengine = "${OS_SANDBOX}"\n`,
    );
  configure(config);
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(CODEX|CLAUDE|ANTHROPIC|OPENAI|XDG|DOCKER|ELECTRON_RUN)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    ...ISOLATION,
    HOME: own,
    CODEX_HOME: `${own}/.codex`,
    CLAUDE_CONFIG_DIR: `${own}/.claude`,
    UNDERSTUDY_HOME: home.dir,
    ...moreEnv,
  } as Record<string, string>;

  function start(cwd: string, ...args: string[]) {
    const child = spawn(process.execPath, [installedPath('bin', 'understudy.js'), ...args], {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const status = new Promise<number | null>((resolve) => child.once('close', resolve));
    const ended = Promise.all([status, text(child.stdout), text(child.stderr)]).then(([status, stdout, stderr]) => ({
      status,
      stdout,
      stderr,
      get json() {
        return JSON.parse(stdout);
      },
    }));
    return { child, ended };
  }

  return {
    home,
    env,
    configure,
    start,
    cli: (cwd: string, ...args: string[]) => start(cwd, ...args).ended,
    /** Ends their headless controller, if one runs. */
    async stop() {
      const connection = await connect(home);
      await connection?.call('stop', {}).catch(() => {});
      await connection?.closed;
    },
  };
}
