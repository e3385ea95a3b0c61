import type { Journal } from './journal.ts';

const PUSH_EVERY_MS = 200;
const SHOWN_CHARACTERS = 8000;

interface LiveText {
  add(text: string, reasoning: string): void;
  /** When the first piece came, on the clock of `performance.now()`. */
  firstAt(): number | null;
  stop(): void;
}

/** Passes a streaming reply on to the clients, a few times a second. With no journal it is only timed. */
export function liveText(id: string, journal: Journal | null): LiveText {
  let [text, reasoning] = ['', ''];
  let pieces = 0;
  let firstAt = 0;
  let timer: NodeJS.Timeout | undefined;

  const flush = (): void => {
    timer = undefined;
    // Servers stream a token a piece, and give their own count only at the end.
    const tokens_per_second = pieces > 1 ? ((pieces - 1) * 1000) / (performance.now() - firstAt) : null;
    journal?.push({ type: 'text', id, text, reasoning, tokens_per_second });
  };
  return {
    add(moreText, moreReasoning) {
      text = (text + moreText).slice(-SHOWN_CHARACTERS);
      reasoning = (reasoning + moreReasoning).slice(-SHOWN_CHARACTERS);
      if (pieces++ === 0) firstAt = performance.now();
      timer ??= setTimeout(flush, PUSH_EVERY_MS);
    },
    firstAt: () => (pieces > 0 ? firstAt : null),
    stop: () => clearTimeout(timer),
  };
}
