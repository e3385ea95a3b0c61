import type { AgentName } from '../../shared/bridge.ts';
import { appendParagraph, cutParagraph } from './format.ts';

export const GUIDANCE = `## Delegating to Understudy

Understudy's MCP tools run tasks on a free local model and prove the result in a sandbox.

- Delegate what is small, clear and checked by a command: a failing test, a function with given tests, new tests, a mechanical change.
- Keep design, unclear bugs, security-sensitive code, and any edit that is shorter than its description.
- Put all the tasks in one \`delegate\` call and let it wait. Do not poll, re-read the files or rerun the checks.
- An \`unproved\` result passed the checks, but no test shows that the task is done: judge it by its diff.
- Read the diffs, then decide on them all in one \`review\` call. Finish a failed job yourself, from its diff.`;

// The marks name the agent, since several may share one file of instructions.
const marksOf = (agent: AgentName): [string, string] => [
  `<!-- understudy connect ${agent} -->`,
  `<!-- /understudy connect ${agent} -->`,
];

export function withoutGuidance(text: string, agent: AgentName): string {
  const [opening, closing] = marksOf(agent);
  const end = text.lastIndexOf(closing);
  const start = text.lastIndexOf(opening, end);
  return start < 0 || end < 0 ? text : cutParagraph(text, start, end + closing.length);
}

export function hasGuidance(text: string, agent: AgentName): boolean {
  return withoutGuidance(text, agent) !== text;
}

/** Guidance that is there already stays, with whatever the user has made of it. */
export function withGuidance(text: string, agent: AgentName): string {
  return hasGuidance(text, agent) ? text : appendParagraph(text, marksOf(agent).join(`\n${GUIDANCE}\n`));
}
