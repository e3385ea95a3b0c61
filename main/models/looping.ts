/** A reply loops once it ends in this many characters, and this many copies, of one passage. */
const MIN_LENGTH = 3072;
const MIN_COPIES = 8;
const MAX_PASSAGE = 2048;
/** Text is examined at fixed offsets, so the verdict does not depend on how it was cut into pieces. */
const STRIDE = 256;
const WINDOW = MAX_PASSAGE * MIN_COPIES;

/** Returns a function that takes each next piece of one text and says whether the text is now in a loop. */
export function loopDetector(): (piece: string) => boolean {
  let examined = '';
  let pending = '';
  return (piece) => {
    pending += piece;
    while (pending.length >= STRIDE) {
      examined = (examined + pending.slice(0, STRIDE)).slice(-WINDOW);
      pending = pending.slice(STRIDE);
      if (endsInLoop(examined)) return true;
    }
    return false;
  };
}

function endsInLoop(text: string): boolean {
  if (text.length < MIN_LENGTH) return false;
  const last = text.length - 1;
  for (let period = 1; period <= MAX_PASSAGE; period++) {
    const needed = Math.max(MIN_LENGTH, period * MIN_COPIES) - period;
    let run = 0;
    while (run < needed && text.charCodeAt(last - run) === text.charCodeAt(last - run - period)) run++;
    if (run === needed) return true;
  }
  return false;
}
