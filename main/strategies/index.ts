import { outsideExecutorOf } from '../../shared/executors.ts';
import { converse } from './converse.ts';
import { ladder } from './ladder.ts';
import { outside } from './outside.ts';
import { retry } from './retry.ts';
import { sample } from './sample.ts';
import type { Setup, Strategy } from './strategy.ts';

/** Fresh samples first, then further attempts from the best of them, then the next profile of the ladder. */
export async function strategyFor(setup: Setup): Promise<Strategy> {
  const { contract, profile, successor } = setup;
  const { samples, attempts } = contract.task.limits;
  const executor = outsideExecutorOf(profile);
  const once = executor ? await outside(executor, setup) : converse(setup);
  const inTurn = [sample(once, samples, profile), retry(once, attempts - 1), ladder(successor)];
  return async function* (stage, start) {
    for (const strategy of inTurn) yield* strategy(stage, start);
  };
}
