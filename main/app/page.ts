// The page shows text written by models and repositories, so it is given nothing but its own files and the bridge.
import { BrowserWindow, nativeTheme, type ProtocolResponse, protocol, session } from 'electron';
import { installedPath } from '../platform/install.ts';

const SCHEME = 'understudy';
export const PAGE_ORIGIN = `${SCHEME}://dock`;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Chromium's own code for it. */
const FILE_NOT_FOUND = -6;
/** A page that keeps crashing must not spin. */
const RELOAD_MS = 1000;

/** Must be called before the app is ready. */
export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** A hidden window that has begun to load the page. */
export function openPage(): BrowserWindow {
  // Its successor, protocol.handle, loads all of fetch to do this, which holds up the first paint.
  protocol.registerFileProtocol(SCHEME, ({ url }, respond) => respond(locate(url)));
  session.defaultSession.setPermissionCheckHandler(() => false);
  session.defaultSession.setPermissionRequestHandler((_page, _permission, answer) => answer(false));
  session.defaultSession.on('will-download', (event) => event.preventDefault());
  // Chromium would fetch dictionaries from the network.
  session.defaultSession.setSpellCheckerLanguages([]);

  const window = new BrowserWindow({
    title: 'Understudy',
    icon: installedPath('resources', 'icons', 'window.png'),
    show: false,
    frame: false,
    resizable: false,
    minimizable: false,
    maximizable: false,
    fullscreenable: false,
    skipTaskbar: true,
    alwaysOnTop: true,
    // On macOS a panel floats over full-screen apps, and takes a click without being activated first.
    ...(process.platform === 'darwin' && { type: 'panel', acceptFirstMouse: true }),
    backgroundColor: background(),
    webPreferences: {
      preload: installedPath('dist', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      webgl: false,
    },
  });
  nativeTheme.on('updated', () => window.setBackgroundColor(background()));

  const page = window.webContents;
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.on('will-frame-navigate', (event) => event.preventDefault());
  // Jobs live outside the page, so a crash costs only a reload.
  page.on('render-process-gone', () => setTimeout(() => page.reload(), RELOAD_MS));
  void window.loadURL(`${PAGE_ORIGIN}/index.html`);
  return window;
}

function locate(url: string): ProtocolResponse {
  // The page's files lie in one folder, so a name with no separator cannot lead out of it.
  const name = url.slice(PAGE_ORIGIN.length + 1);
  if (!url.startsWith(`${PAGE_ORIGIN}/`) || !/^\w[\w.-]*$/.test(name)) return { error: FILE_NOT_FOUND };
  return { path: installedPath('dist', 'renderer', name), headers: { 'content-security-policy': POLICY } };
}

/** Shows for a frame wherever the window has grown and the page has yet to paint. */
function background(): string {
  return nativeTheme.shouldUseDarkColors ? '#1c1e22' : '#ffffff';
}
