import { describe, expect, it } from 'vitest';
import { desktopEntry } from '../../main/app/autostart.ts';
import { loginPath } from '../../main/app/login-path.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';

describe("the login shell's PATH", () => {
  function desktop(profile: string) {
    const HOME = tempFolder();
    writeFiles(HOME, { '.bash_profile': profile });
    return { HOME, SHELL: '/bin/bash', PATH: '/usr/bin:/bin' };
  }

  it('is read through whatever the dotfiles print', async () => {
    const env = desktop('echo Welcome; printf "no newline"; export PATH="/opt/my tools:/bin"; trap "echo Bye" EXIT');
    expect(await loginPath(env)).toBe('/opt/my tools:/bin');
  });

  it('is not asked for when a terminal has already passed it on', async () => {
    expect(await loginPath({ ...desktop('PATH=/other'), TERM: 'xterm' })).toBe('/usr/bin:/bin');
  });

  it('stays as it was when the shell fails', async () => {
    expect(await loginPath(desktop('exit 1'))).toBe('/usr/bin:/bin');
    expect(await loginPath({ ...desktop(''), SHELL: '/no/such/shell' })).toBe('/usr/bin:/bin');
  });
});

it('quotes an autostart command so that any path stays one argument', () => {
  expect(desktopEntry(['/opt/My App/run', '100% "$x"\\\nName=y'])).toContain(
    `\n${String.raw`Exec="/opt/My App/run" "100%% \\"\\$x\\"\\\\\nName=y"`}\n`,
  );
});
