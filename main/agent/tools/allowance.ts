const MAX_BYTES = { look: 12_000, reply: 48_000 };
/** Kept for each look that is still to come, so that the last is not starved by the first. */
const RESERVE = 2000;

/** How much the answers to one reply's reads, searches and commands may show between them. */
export class Allowance {
  #bytes: number;
  #looks: number;

  /** A byte for each token of `room`, which comes to about a third of it. */
  constructor(room: number, looks: number) {
    this.#bytes = Math.min(MAX_BYTES.reply, room);
    this.#looks = looks;
  }

  /** Gives the next look its share, in bytes. What that leaves unused goes to the later ones. */
  async spend(look: (bytes: number) => Promise<string>): Promise<string> {
    const looks = Math.max(1, this.#looks--);
    const share = Math.max(0, this.#bytes / looks, this.#bytes - RESERVE * (looks - 1));
    const text = await look(Math.floor(Math.min(MAX_BYTES.look, share)));
    this.#bytes -= text.length;
    return text;
  }
}
