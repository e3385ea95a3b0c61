import { createHmac } from 'node:crypto';
import { findInFile, findInText, textOf } from './find.ts';
import { type Span, ValueIndex } from './value-index.ts';

const MASK = /\[MASKED:[0-9a-f]{10}\]/g;
/** Also one that was copied badly. */
const LIKE_MASK = /MASKED\\?:[0-9a-f]{4,}/gi;
/** A longer value is a line of a key or the like, which nobody encodes again. */
const LONGEST_ENCODED = 60;

/** The first mask that `after` has and `before` has not. */
export function newMaskIn(after: Buffer, before?: Buffer): string | undefined {
  return after
    .toString('latin1')
    .match(LIKE_MASK)
    ?.find((mask) => !before?.includes(mask));
}

/** As a program might print it: escaped, in a URL, or anywhere in a stretch of base64. */
function spellingsOf(value: string): string[] {
  if (value.length < 8 || value.length > LONGEST_ENCODED) return [value];
  const bytes = Buffer.from(value);
  const base64 = [0, 1, 2].map((from) => bytes.toString('base64', from, bytes.length - ((bytes.length - from) % 3)));
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed()), ...base64];
}

/** Puts masks in the place of secret values. Equal values get equal masks, which say nothing without the home's key. */
export class Masker {
  readonly #key: Buffer;
  readonly #own = new ValueIndex();
  readonly #indexes: ValueIndex[];
  /** What each mask that this one made stands for. */
  readonly #originals = new Map<string, string>();

  constructor(key: Buffer, inherited: ValueIndex[] = []) {
    this.#key = key;
    this.#indexes = [...inherited, this.#own];
  }

  /** One that knows all that this one does, and keeps what it learns to itself. */
  fork(): Masker {
    return new Masker(this.#key, this.#indexes);
  }

  add(values: string[]): void {
    for (const value of values) for (const spelling of spellingsOf(value)) this.#own.add(spelling);
  }

  /** Learns a file's values, and says whether the file as a whole is secret. */
  learn(path: string, bytes: Buffer): boolean {
    const { isSecretFile, values } = findInFile(path, bytes);
    this.add(values);
    return isSecretFile;
  }

  /** Masks the values that were learned. */
  maskKnown(text: string): string {
    return this.#cover(text, this.#indexes);
  }

  /** Also masks what the text itself gives away, without learning it. */
  mask(text: string): string {
    const found = new ValueIndex();
    for (const value of findInText(text)) found.add(value);
    return this.#cover(text, [...this.#indexes, found]);
  }

  /** Every other byte stays as it is, and so does every line's number. */
  maskFile(bytes: Buffer): Buffer {
    return rewrite(bytes, (text) => this.maskKnown(text));
  }

  /** Puts back the values that this one masked and that `allows` lets through. Any other mask stays. */
  unmask(text: string, allows: (value: string) => boolean = () => true): string {
    return text.replace(MASK, (mask) => {
      const value = this.#originals.get(mask);
      return value !== undefined && allows(value) ? value : mask;
    });
  }

  #cover(text: string, indexes: ValueIndex[]): string {
    const joined: Span[] = [];
    for (const [start, end] of indexes.flatMap((index) => index.spansIn(text)).sort((a, b) => a[0] - b[0])) {
      const last = joined.at(-1);
      if (last && start < last[1]) last[1] = Math.max(last[1], end);
      else joined.push([start, end]);
    }
    let [masked, from] = ['', 0];
    for (const [start, end] of joined) {
      const value = text.slice(start, end);
      const mask = `[MASKED:${createHmac('sha256', this.#key).update(value).digest('hex').slice(0, 10)}]`;
      this.#originals.set(mask, value);
      masked += text.slice(from, start) + mask;
      from = end;
    }
    return masked + text.slice(from);
  }
}

/** Changes a text file in its own encoding. */
export function rewrite(bytes: Buffer, change: (text: string) => string): Buffer {
  const file = textOf(bytes);
  const changed = file && change(file.text);
  return !file || changed === file.text ? bytes : Buffer.from(changed ?? '', file.encoding);
}
