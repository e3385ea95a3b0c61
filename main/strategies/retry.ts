import { mayTryAgain, type Strategy } from './strategy.ts';

/** Up to `count` further attempts, each from the best work so far. A model that gave up is not asked again. */
export function retry(once: Strategy, count: number): Strategy {
  return async function* (stage) {
    for (let left = count; left > 0 && mayTryAgain(stage) && stage.setback?.reason.code !== 'gave-up'; left--) {
      yield* once(stage, { head: stage.resumption });
    }
  };
}
