import { deflateSync, inflateSync } from 'node:zlib';
import type { FileMode } from '../../shared/candidate.ts';
import { LIMITS } from './limits.ts';

// How git's patches spell modes, names and binary content.

export const GIT_MODES: Record<FileMode, string> = { file: '100644', executable: '100755', symlink: '120000' };

/** Everything but plain ASCII is escaped, as git does by default. */
export function quote(path: string): string {
  const escaped = Buffer.from(path)
    .toString('latin1')
    .replace(/["\\]/g, '\\$&')
    .replace(/[^ -~]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return escaped === path ? path : `"${escaped}"`;
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Takes one character a byte. */
export function unquote(name: string): string {
  const bytes = /^"(.*)"$/s
    .exec(name)?.[1]
    ?.replace(/\\([0-7]{3}|.)/g, (_all, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes ?? name, 'latin1').toString();
}

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
/** A line begins with its count of bytes, 1 to 52, as a letter. */
const LENGTHS = DIGITS.slice(10, 62);
const PLACES = [85 ** 4, 85 ** 3, 85 ** 2, 85, 1];

export function encodeLiteral(bytes: Buffer): string {
  const packed = deflateSync(bytes);
  const padded = Buffer.concat([packed, Buffer.alloc(3)]);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < packed.length; start += 52) {
    const end = Math.min(start + 52, packed.length);
    const line = [LENGTHS[end - start - 1]];
    for (let at = start; at < end; at += 4) {
      for (const place of PLACES) line.push(DIGITS[Math.floor(padded.readUInt32BE(at) / place) % 85]);
    }
    lines.push(line.join(''));
  }
  return `${lines.join('\n')}\n\n`;
}

/** Null if the lines are not what `encodeLiteral` writes. */
export function decodeLiteral(lines: string[]): Buffer | null {
  try {
    const rows = lines.map((line) => {
      const row = Buffer.alloc(52);
      for (const [index, group] of (line.slice(1).match(/.{5}/g) ?? []).entries()) {
        const word = [...group].reduce((sum, digit) => sum * 85 + DIGITS.indexOf(digit), 0);
        row.writeUInt32BE(word, index * 4);
      }
      return row.subarray(0, LENGTHS.indexOf(line.charAt(0)) + 1);
    });
    return inflateSync(Buffer.concat(rows), { maxOutputLength: LIMITS.editBytes });
  } catch {
    return null;
  }
}
