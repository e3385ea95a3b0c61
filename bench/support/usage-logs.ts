import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installedPath } from '../../main/platform/install.ts';
import { writeFiles } from '../../test/support/repo.ts';
import { claudeSession, codexThread, counts, jsonl, START, sumOf, toolUse } from '../../test/usage/logs.ts';

// Agent sessions of the usual proportions: tool output is real source code, most of it short and some of it long.

const SOURCE = readdirSync(installedPath('main'), { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => readFileSync(installedPath('main', path), 'utf8'))
  .join('');

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}
/** Spread evenly over orders of magnitude. */
const between = (least, most) => Math.round(least * (most / least) ** random());
const hex = (length) => createHash('sha256').update(String(random())).digest('hex').slice(0, length);
const uuid = () => hex(32).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
const opaque = (least, most) => hex(64).repeat(between(least, most) / 64);
function text(least, most) {
  const start = Math.floor(random() * (SOURCE.length - most));
  return SOURCE.slice(start, start + between(least, most));
}

function session(linesOf) {
  const lines = [];
  const spent = [];
  let prompt = 15_000;
  for (let turns = between(1, 30); turns > 0; turns--) {
    lines.push(...linesOf.turn());
    for (let steps = between(2, 40); steps > 0; steps--) {
      const added = between(200, 6000);
      prompt = prompt > 180_000 ? 30_000 : prompt + added;
      const used = counts(prompt, between(40, 2000), { cached: prompt - added });
      spent.push(used);
      lines.push(...linesOf.step(used, random() < 0.2));
    }
  }
  return { lines, spent };
}

function claudeLog(options) {
  const id = uuid();
  const log = claudeSession(id, options);
  const { lines, spent } = session({
    turn: () => [log.prompt(uuid(), text(40, 1500))],
    step(used, edits) {
      const call = `toolu_${hex(24)}`;
      const blocks = [
        ...(random() < 0.5 ? [{ type: 'thinking', thinking: text(100, 2000), signature: opaque(400, 2500) }] : []),
        ...(random() < 0.5 ? [{ type: 'text', text: text(50, 1000) }] : []),
        edits
          ? toolUse(call, 'Write', { content: text(300, 8000) })
          : toolUse(call, 'Bash', { command: text(20, 200) }),
      ];
      return [log.wait(8000), log.reply(`msg_${hex(24)}`, used, blocks), log.result(call, text(100, 25_000))];
    },
  });
  return { path: `claude/projects/${options.cwd.replaceAll('/', '-')}/${id}.jsonl`, lines, spent };
}

function codexLog(options) {
  const id = uuid();
  const log = codexThread(id, options);
  const start = log.start(text(10_000, 20_000));
  const { lines, spent } = session({
    turn: (turn = uuid()) => log.turn(turn, turn, text(40, 1500)),
    step: (used, edits) => [
      log.wait(8000),
      log.response(`resp_${hex(48)}`, used, opaque(600, 6000)),
      log.shell(`call_${hex(24)}`, edits ? text(300, 8000) : text(20, 200), text(100, 25_000)),
    ],
  });
  const time = new Date(options.at).toISOString().slice(0, 19).replaceAll(':', '-');
  const path = `codex/sessions/${time.slice(0, 10).replaceAll('-', '/')}/rollout-${time}-${id}.jsonl`;
  return { path, lines: [start, ...lines], spent };
}

/** Writes about `bytes` of logs, half of them each client's, and returns what their models really counted. */
export function writeLogs(folder: string, bytes: number) {
  const written = { bytes: 0, files: 0, responses: 0, spent: sumOf([]) };
  while (written.bytes < bytes) {
    const options = { at: START + written.files * 3_600_000, cwd: join('/home/ada', `project-${written.files % 11}`) };
    const { path, lines, spent } = (written.files++ % 2 ? claudeLog : codexLog)(options);
    const content = Buffer.from(jsonl(lines));
    writeFiles(folder, { [path]: content });
    written.bytes += content.length;
    written.responses += spent.length;
    written.spent = sumOf([written.spent, ...spent]);
  }
  return written;
}
