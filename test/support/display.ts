import { succeeds } from '../../bin/runtime/programs.js';
import { ensurePrograms } from '../../scripts/parts/system.ts';
import { type ServerProcess, startServer } from './server-process.ts';

export interface Display {
  /** Add these to the environment of whatever should appear on the display. */
  env: Record<string, string>;
  stop(): Promise<void>;
}

export async function ensureDisplayPrograms(): Promise<void> {
  if (process.platform !== 'linux') return;
  await ensurePrograms('The virtual display', {
    Xvfb: 'xvfb',
    openbox: 'openbox',
    trayer: 'trayer',
    xdotool: 'xdotool',
    xprop: 'x11-utils',
    import: 'imagemagick',
    'dbus-daemon': 'dbus-daemon',
    dunst: 'dunst',
  });
}

/**
 * A private X display with a window manager, and a tray in its bottom right corner whose first icon is at the left.
 * macOS and Windows have no virtual display: windows open on the real one.
 */
export async function startDisplay({ width = 1600, height = 1000 } = {}): Promise<Display> {
  if (process.platform !== 'linux') return { env: {}, stop: async () => {} };
  await ensureDisplayPrograms();

  // With -displayfd the server picks a free number itself, and prints it when it is ready.
  const announced = /^(\d+)\n/m;
  const screen = ['-screen', '0', `${width}x${height}x24`];
  const xvfb = await startServer('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset', ...screen], {
    isReady: (log) => announced.test(log),
  });
  const display = { DISPLAY: `:${xvfb.log().match(announced)?.[1]}`, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' };
  const env = { ...process.env, ...display };

  const started: ServerProcess[] = [xvfb];
  const stop = async () => {
    for (const server of started.toReversed()) await server.stop();
  };
  try {
    started.push(
      await startServer('openbox', [], { env, isReady: () => succeeds('xdotool', ['get_desktop'], { env }) }),
    );
    const corner = ['--edge', 'bottom', '--align', 'right', '--widthtype', 'pixel', '--width', '120', '--height', '24'];
    const isReady = () => succeeds('xdotool', ['search', '--onlyvisible', '--class', 'trayer'], { env });
    started.push(await startServer('trayer', corner, { env, isReady }));
  } catch (error) {
    await stop();
    throw error;
  }
  return { env: display, stop };
}
