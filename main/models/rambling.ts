// A small model may write its code, and then doubt it aloud until its output runs out.

/** Until it has taken this long, hearing a reply out is cheap. */
const LEAST_MS = 15_000;
const LEAST_TALK = 400;
/** About 25 tokens a second. A quicker model is heard out too: its talk may be a thought that its server did not mark. */
const SLOW_CHARACTERS_PER_MS = 0.1;
/** An edit block, or the opening of a thought or a call. */
const IS_AT_WORK = /^\s*(?:<[^/\s]|\[THINK\])/;

/**
 * Returns a function that takes each next piece of a reply, and says whether it has talked on since a code block. One
 * that only quotes the `prompt` does not count, since the answer may follow its explanation.
 */
export function ramblingDetector(
  prompt: string,
  now: () => number = () => performance.now(),
): (piece: string) => boolean {
  let firstAt: number | undefined;
  let line = '';
  let [length, fences, talk, hasCode, isAtWork] = [0, 0, 0, false, false];
  return (piece) => {
    if (!piece) return false;
    firstAt ??= now();
    length += piece.length;
    const ended = piece.split('\n');
    ended[0] = line + ended[0];
    line = ended.pop() ?? '';
    for (const whole of ended) {
      if (/^\s*```/.test(whole)) fences++;
      else if (fences % 2 === 1) hasCode ||= !prompt.includes(whole.trim());
      else if (hasCode) talk += whole.length;
      isAtWork ||= /^<{5}/.test(whole) || (fences % 2 === 0 && IS_AT_WORK.test(whole));
    }
    const isSlow = now() - firstAt >= Math.max(LEAST_MS, length / SLOW_CHARACTERS_PER_MS);
    return isSlow && ended.length > 0 && !isAtWork && fences % 2 === 0 && talk >= LEAST_TALK;
  };
}
