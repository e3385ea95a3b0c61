// Time limits that leave out the time in which the machine slept or this process was stopped.

const TICK_MS = 250;
/** A longer gap between two ticks is taken for a standstill, and a shorter one for load. */
const STANDSTILL_MS = 3000;

export interface Stopwatch {
  /** The time since its start, less any standstill. */
  elapsedMs(): number;
  hasStoodStill(): boolean;
  stop(): void;
}

/** `onLimit` is called once, when `elapsedMs` reaches `limitMs`. A stopwatch runs until then, or until it is stopped. */
export function startStopwatch(limitMs = Number.POSITIVE_INFINITY, onLimit = (): void => {}): Stopwatch {
  let [elapsed, stoodStill] = [0, false];
  let [steady, wall] = [performance.now(), Date.now()];
  let timer = setTimeout(tick, Math.min(TICK_MS, limitMs));

  function elapsedMs(): number {
    const [steadyWas, wallWas] = [steady, wall];
    [steady, wall] = [performance.now(), Date.now()];
    // On Linux, only the wall clock shows a sleep.
    if (Math.max(steady - steadyWas, wall - wallWas) > STANDSTILL_MS) stoodStill = true;
    else elapsed += steady - steadyWas;
    return elapsed;
  }

  function tick(): void {
    const leftMs = limitMs - elapsedMs();
    if (leftMs > 0) timer = setTimeout(tick, Math.min(TICK_MS, leftMs));
    else onLimit();
  }

  return {
    elapsedMs,
    hasStoodStill() {
      elapsedMs();
      return stoodStill;
    },
    stop: () => clearTimeout(timer),
  };
}
