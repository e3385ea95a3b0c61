// Figures as the dock and the terminal show them. What is unknown is a dash, never zero.

import type { TokenCounts } from './models.ts';

const DASH = '–';

/** Not through `Intl`, whose first use loads locale data. */
export function formatCount(count: number | null): string {
  return count === null ? DASH : String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function formatBytes(bytes: number | null): string {
  if (bytes === null) return DASH;
  if (bytes >= 2 ** 30) return `${Number((bytes / 2 ** 30).toFixed(1))} GiB`;
  return bytes >= 2 ** 20 ? `${Math.round(bytes / 2 ** 20)} MiB` : `${Math.ceil(bytes / 1024)} KiB`;
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return DASH;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatTokens({ input_tokens, output_tokens }: TokenCounts): string {
  return `${formatCount(input_tokens)} in · ${formatCount(output_tokens)} out`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first of a list, and how many are not among them. `more` were left out of it already. */
export function firstOf(items: string[], most: number, more = 0): string[] {
  const rest = Math.max(0, items.length - most) + more;
  return [...items.slice(0, most), ...(rest > 0 ? [`and ${formatCount(rest)} more`] : [])];
}

/** Joins the parts of a line, leaving out those that do not apply. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** A command as a person would type it. */
export function formatCommand(argv: readonly string[]): string {
  return argv.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

/** Spells out control, invisible and bidirectional characters, which could hide code or drive a terminal. */
export function reveal(text: string): string {
  return text.replace(/[[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]--[\t\n]]/gv, (character) => {
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    return `⟨U+${code}⟩`;
  });
}

/** Anyone's text, made safe and cut to fit a line. */
export function oneLine(text: string, width = 60): string {
  const characters = [...reveal(text.replace(/\s+/g, ' ').trim())];
  return characters.length > width ? `${characters.slice(0, width - 1).join('')}…` : characters.join('');
}
