// Start at login on Linux, where Electron has no call for it: an XDG autostart entry.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

function entryFile(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'understudy.desktop');
}

export function hasAutostart(): boolean {
  return existsSync(entryFile());
}

/** Null removes the entry. */
export function setAutostart(command: string[] | null): void {
  if (command === null) {
    rmSync(entryFile(), { force: true });
    return;
  }
  mkdirSync(dirname(entryFile()), { recursive: true });
  writeFileSync(entryFile(), desktopEntry(command));
}

export function desktopEntry(command: string[]): string {
  const exec = command.map(quote).join(' ');
  return `[Desktop Entry]\nType=Application\nName=Understudy\nIcon=understudy-dock\nExec=${exec}\nTerminal=false\n`;
}

/** An argument is escaped twice: once for the command line, and once more as a value of the file. */
function quote(argument: string): string {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}
