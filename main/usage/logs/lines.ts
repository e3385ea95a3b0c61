const NEWLINE = 10;

/** No counter is on a line this long; pasted images and whole files are. */
const LONGEST_LINE_BYTES = 16 * 2 ** 20;
const KEPT_OF_LONGER_BYTES = 4096;

/** Cuts chunks into lines, copying only a line that straddles two. One that is too long arrives cut short. */
export class Lines {
  /** The bytes of the lines that have ended. */
  consumed = 0;
  readonly #onLine: (line: Buffer) => void;
  #pieces: Buffer[] = [];
  #pending = 0;

  /** `line` is valid only during the call. */
  constructor(onLine: (line: Buffer) => void) {
    this.#onLine = onLine;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const piece = chunk.subarray(start, end);
      this.consumed += this.#pending + piece.length + 1;
      if (this.#pending === 0) this.#onLine(piece);
      else {
        this.#keep(piece);
        this.#onLine(this.rest());
      }
      start = end + 1;
    }
    if (start < chunk.length) this.#keep(chunk.subarray(start));
  }

  /** Takes what follows the last line's end. */
  rest(): Buffer {
    const rest = Buffer.concat(this.#pieces, this.#pending > LONGEST_LINE_BYTES ? KEPT_OF_LONGER_BYTES : this.#pending);
    this.#pieces = [];
    this.#pending = 0;
    return rest;
  }

  #keep(piece: Buffer): void {
    if (this.#pending <= LONGEST_LINE_BYTES) this.#pieces.push(Buffer.from(piece));
    this.#pending += piece.length;
  }
}
