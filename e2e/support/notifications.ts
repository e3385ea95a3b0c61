import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../main/platform/run.ts';
import { tempFolder } from '../../test/support/repo.ts';
import { startServer } from '../../test/support/server-process.ts';
import type { Installation } from './installation.ts';

/** Gives an installation a session bus of its own, with a real notification server on it and nothing else. */
export async function startNotifications({ env }: Installation) {
  const folder = tempFolder();
  const config = join(folder, 'bus.conf');
  env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${folder}/bus`;
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  writeFileSync(config, `<busconfig><listen>${env.DBUS_SESSION_BUS_ADDRESS}</listen>${policy}</busconfig>`);

  const dunstctl = async (...args: string[]) => (await run('dunstctl', args, { env })).stdout.toString().trim();
  const bus = await startServer('dbus-daemon', ['--config-file', config, '--print-address'], {
    isReady: (log) => log.includes('unix:'),
  });
  const isReady = async () => (await dunstctl('count', 'displayed')) === '0';
  const dunst = await startServer('dunst', ['-print'], { env, isReady });
  return {
    count: async () => Number(await dunstctl('count', 'displayed')),
    click: () => dunstctl('action', '0'),
    log: dunst.log,
    async [Symbol.asyncDispose]() {
      await dunst.stop();
      await bus.stop();
    },
  };
}
