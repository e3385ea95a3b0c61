import type { OutsideExecutor } from '../../shared/executors.ts';
import { sha256 } from '../platform/hash.ts';
import type { Agent } from './agents/agent.ts';
import { opencode } from './agents/opencode.ts';
import { openhands } from './agents/openhands.ts';
import { OUR_TOOLS, RULES } from './brief.ts';

export const AGENTS: Record<OutsideExecutor, () => Agent> = { openhands, opencode };

/** Changes with whatever decides what this executor says to a model. */
export function executorHash(executor: OutsideExecutor): string {
  const { recipe, tools, runner } = AGENTS[executor]();
  return sha256(JSON.stringify([recipe.title, tools, runner, OUR_TOOLS, RULES]));
}
