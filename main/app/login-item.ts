import { resolve } from 'node:path';
import { app } from 'electron';
import { hasAutostart, setAutostart } from './autostart.ts';

/** From a checkout, Electron must be told which app to open. */
function appArguments(): string[] {
  return app.isPackaged ? [] : [app.getAppPath()];
}

/** Asks the system each time, since the user can change it there too. */
export function startsAtLogin(): boolean {
  return process.platform === 'linux' ? hasAutostart() : app.getLoginItemSettings({ args: appArguments() }).openAtLogin;
}

export function setStartAtLogin(on: boolean): void {
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin: on, args: appArguments() });
    return;
  }
  const { UNDERSTUDY_HOME } = process.env;
  const home = UNDERSTUDY_HOME ? ['env', `UNDERSTUDY_HOME=${resolve(UNDERSTUDY_HOME)}`] : [];
  const switches = process.argv.filter((word) => /^--(ozone-platform=.*|no-sandbox)$/.test(word));
  setAutostart(on ? [...home, process.execPath, ...appArguments(), ...switches] : null);
}
