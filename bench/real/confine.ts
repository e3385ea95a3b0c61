// A real model's commands and code run only in here: no network, and no file but the system's and those named.
import { dirname, join } from 'node:path';

const SYSTEM = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib64',
  '/etc/alternatives',
  '/etc/ld.so.cache',
  '/etc/passwd',
  '/etc/hosts',
];

/** The installation that a program in its `bin` belongs to. */
export const installationOf = (program: string) => join(dirname(program), '..');

export function confined(
  command: string[],
  cwd: string,
  { readable = [] as string[], writable = [] as string[] },
): string[] {
  return [
    ...'bwrap --unshare-all --die-with-parent --new-session --cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp'.split(
      ' ',
    ),
    ...[...SYSTEM, ...readable].flatMap((path) => ['--ro-bind-try', path, path]),
    ...[cwd, ...writable].flatMap((path) => ['--bind', path, path]),
    ...['--chdir', cwd, '--', ...command],
  ];
}
