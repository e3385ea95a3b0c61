import type { CellSpec } from '../driver.ts';
import { SYSTEM_FOLDERS } from './toolchain.ts';

const MACOS_FOLDERS = [
  ...[
    '/System/Library',
    '/System/Cryptexes',
    '/System/Volumes/Preboot/Cryptexes',
    '/Library/Apple',
    '/Library/Frameworks',
  ],
  ...['/Library/Developer/CommandLineTools', '/Applications/Xcode.app', '/opt/homebrew/etc/openssl@3'],
  ...['/private/etc/ssl', '/private/var/db/timezone', '/private/var/db/dyld', '/private/var/select'],
];
const DEVICES = ['null', 'zero', 'random', 'urandom', 'dtracehelper'].map((name) => `/dev/${name}`);

/** Everything is denied, the network included, but for what is listed. Paths must be real: no links on the way. */
export function seatbeltProfile({ work, temp, readable }: CellSpec): string {
  const below = (paths: string[]): string => paths.map((path) => `(subpath ${literal(path)})`).join(' ');
  return [
    '(version 1)',
    '(deny default)',
    '(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)',
    '(allow signal process-info* (target same-sandbox))',
    '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
    `(allow file-read* (literal "/") ${below([...SYSTEM_FOLDERS, ...MACOS_FOLDERS, ...readable.map(({ source }) => source)])})`,
    `(allow file-read* file-write* ${below([work, temp, '/dev/fd', ...DEVICES])})`,
  ].join('\n');
}

function literal(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}
