import type { Overlay } from '../platform/tree.ts';
import { numberingOf } from './lines.ts';

/** `a.js:3`, `"a.py", line 3` and `a.ts(3,1)`. */
const PLACE = /(?<![\p{L}\d_./@+-])([\p{L}\d_./@+-]+)(:|"?,? line |\((?=\d+,\d+\)))(\d+)/gu;

/** A report on the formatted files, with the line numbers of the model's own text. */
export function inOwnLines(report: string, own: Overlay, formatted: Overlay): string {
  const changed = [...own].flatMap(([path, file]) => {
    const bytes = formatted.get(path)?.bytes;
    return file && bytes && !bytes.equals(file.bytes) ? { path, renumber: numberingOf(bytes, file.bytes) } : [];
  });
  return report.replace(PLACE, (place, name: string, between: string, line: string) => {
    // A runner names a file from its own folder, and Go by its last part alone.
    const named = changed.filter(({ path }) => `/${path}`.endsWith(`/${name.replace(/^\.\//, '')}`));
    const file = named.find(({ path }) => path === name) ?? (named.length === 1 ? named[0] : undefined);
    return file ? `${name}${between}${file.renumber(Number(line))}` : place;
  });
}
