import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gitRepo, tempFolder } from '../../test/support/repo.ts';
import type { Agent } from './agents.ts';
import { type Case, filesUnder } from './cases.ts';
import { isVerified } from './judge.ts';
import { type Exchange, replyIn, type Tap } from './tap.ts';

/** One agent on one case. */
export interface Trial {
  agent: string;
  case: string;
  verified: boolean;
  claimed: boolean;
  /** Null when its time ran out. */
  status: number | null;
  seconds: number;
  requests: number;
}

/** One path for every trial, since a prompt that names its folder would otherwise miss the server's cache. */
const REPO = join(tempFolder(), 'repo');

/** Each request's messages that the one before did not hold, and its reply. */
function transcript(exchanges: Exchange[]): string {
  const seen = new Set<string>();
  const turns = exchanges.flatMap((exchange) => [
    ...exchange.request.messages
      .filter(({ role }) => role !== 'assistant')
      .map(
        ({ role, content }, index) =>
          `=== ${role} ${index}\n${Array.isArray(content) ? content.map(({ text }) => text).join('') : content}`,
      )
      .filter((message) => seen.size < seen.add(message).size),
    `=== reply, after ${(exchange.ms / 1000).toFixed(1)} s\n${replyIn(exchange)}`,
  ]);
  return turns.join('\n');
}

/** All that was said goes to `logFile`. */
export async function runTrial(agent: Agent, task: Case, tap: Tap, seconds: number, logFile: string): Promise<Trial> {
  rmSync(REPO, { recursive: true, force: true });
  renameSync(gitRepo(task.files), REPO);
  tap.exchanges = [];
  const { claimed, status, wallMs, stdout, stderr } = await agent.attempt(task, REPO, seconds * 1000);
  const verified = isVerified(task, filesUnder(REPO));
  mkdirSync(dirname(logFile), { recursive: true });
  writeFileSync(logFile, `${transcript(tap.exchanges)}\n=== output\n${stdout}\n${stderr}`);
  const inTime = wallMs < seconds * 1000;
  return {
    agent: agent.name,
    case: task.name,
    verified,
    claimed,
    status: inTime ? status : null,
    seconds: wallMs / 1000,
    requests: tap.exchanges.length,
  };
}
