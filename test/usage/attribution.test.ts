import { describe, expect, test } from 'vitest';
import { Store } from '../../main/store/store.ts';
import { noteCommand } from '../../main/usage/logs/calls.ts';
import { dayOf } from '../../shared/ledger.ts';
import { EVALUATION_CLIENT } from '../../shared/receipt.ts';
import { openDesk } from './desk.ts';
import { claudeSession, codexThread, counts, toolUse } from './logs.ts';

const USED = counts(900, 100);
const mcp = (call: string) => ({ via: 'mcp', call });

/** Stores a job as the controller leaves it. Jobs with one objective have one contract. */
function addJob(desk, id: string, by, { objective = id, usage = [], ...more } = {}) {
  const store = new Store(desk.home);
  const receipt = { id, lane: 'implementation', execution: 'finished', review: 'accepted', repo: '/repo', ...more };
  store.jobs.add({ receipt, contract: { repo: '/repo', task: { objective } }, batch: id, work: {} }, id);
  store.events.append(id, { type: 'submitted', by, contract: id });
  for (const tokens of usage) store.requests.conclude(id, store.requests.intend(id, 'coder', ''), 'stop', tokens, 1);
  store.db.close();
}

/** One Codex thread. Each turn costs 1,000 tokens, or as many as follow an @ in its name. */
function rollout(turns) {
  const thread = codexThread('thread');
  const lines = Object.entries(turns).flatMap(([name, calls]) => {
    const [id, tokens = 1000] = name.split('@');
    return [thread.turn(id), thread.response(`r-${id}`, counts(Number(tokens) - 100, 100)), calls(thread)];
  });
  return { 'codex.jsonl': [thread.start(), ...lines] };
}
const delegates = (call: string) => (thread) => thread.mcp(call, 'delegate');
const works = (thread) => thread.shell('own', 'make test');

describe('automatically', () => {
  test('binds the turns that delegate, wait and review, whichever is recorded first', async () => {
    using desk = openDesk();
    await desk.read(
      rollout({
        first: delegates('c1'),
        second: (thread) => thread.mcp('c2', 'wait', { ids: ['aaaaaa', 'zzzzzz'] }),
        third: (thread) => [thread.mcp('c3', 'review', { decisions: [{ id: 'bbbbbb' }] }), works(thread)],
        fourth: works,
      }),
    );
    addJob(desk, 'aaaaaa', mcp('c1'));
    addJob(desk, 'bbbbbb', mcp('c1'));
    expect(await desk.turns()).toMatchObject({
      first: { purpose: 'operating', jobs: ['aaaaaa', 'bbbbbb'], mixed: false, automatic: true },
      second: { jobs: ['aaaaaa'], mixed: false },
      third: { jobs: ['bbbbbb'], mixed: true },
      fourth: { purpose: null, jobs: [] },
    });
  });

  test('sees through code mode, and knows our server by its call under any name', async () => {
    using desk = openDesk();
    const script = (source, call) => (thread) => [
      thread.script('s', source),
      thread.mcpItem(call, 'helper', 'delegate', {}),
    ];
    await desk.read(
      rollout({
        pure: script('text(await tools.mcp__helper__delegate({}))', 'c1'),
        busy: script('await tools.apply_patch(p); await tools.mcp__helper__delegate({})', 'c2'),
        foreign: (thread) => [thread.mcp('c3', 'delegate'), thread.mcp('c4', 'review', {}, 'github')],
      }),
    );
    for (const [index, id] of ['aaaaaa', 'bbbbbb', 'cccccc'].entries()) addJob(desk, id, mcp(`c${index + 1}`));
    expect(await desk.turns()).toMatchObject({
      pure: { jobs: ['aaaaaa'], mixed: false },
      busy: { mixed: true },
      foreign: { mixed: true },
    });
  });

  test("finds Claude Code's turn by its tool use, or from a shell by thread and time", async () => {
    using desk = openDesk();
    const session = claudeSession('S', { at: Date.now() - 7_200_000 });
    const calls = [toolUse('t0', 'ToolSearch'), toolUse('t1', 'mcp__understudy__delegate')];
    const shell = toolUse('t2', 'Bash', { command: 'understudy run "Fix it"' });
    const earlier = [session.prompt('P1'), session.reply('m1', USED, calls), session.wait(3_600_000)];
    const now = [
      session.prompt('P2'),
      session.reply('m2', USED, [shell]),
      session.wait(7_200_000),
      session.reply('m3', USED),
    ];
    await desk.read({ 's.jsonl': [...earlier, ...now] });
    addJob(desk, 'aaaaaa', mcp('t1'));
    addJob(desk, 'bbbbbb', { via: 'script', thread: 'S' });
    addJob(desk, 'cccccc', { via: 'mcp', thread: 'S', call: 'in-another-log' });
    expect(await desk.turns()).toMatchObject({
      P1: { jobs: ['aaaaaa'], mixed: false },
      P2: { jobs: ['bbbbbb'], mixed: false },
    });
  });

  test.each([
    ['cd app && understudy wait j7k2m9 k7k2m9 --json 2>&1 | tail -5', ['j7k2m9', 'k7k2m9'], false],
    ['understudy run "a; b && accept things" --check \'x | y\'', [], false],
    ['/opt/bin/understudy accept j7k2m9 --hash abcdef --apply && npm test', ['j7k2m9'], true],
    [['understudy', 'reject', 'j7k2m9', '--reason', 'wrong; again'], ['j7k2m9'], false],
    ['grep -r understudy .', null, true],
    ['cd understudy && make', null, true],
  ])('reads the command %j', (command, jobs, otherWork) => {
    const seen = { jobs: null, otherWork: false };
    const facts = {
      ownCall: (_, call) => Object.assign(seen, { jobs: call.jobs }),
      otherWork: () => Object.assign(seen, { otherWork: true }),
    };
    noteCommand(command, { id: 'c', turn: 't' }, facts);
    expect(seen).toEqual({ jobs, otherWork });
  });
});

describe('by hand', () => {
  test('binding twice changes nothing, and an overlap is refused whole', async () => {
    using desk = openDesk();
    await desk.read(rollout({ auto: delegates('c1'), quiet: () => [], busy: works, spare: works }));
    addJob(desk, 'aaaaaa', mcp('c1'));
    addJob(desk, 'bbbbbb', { via: 'dock' });
    const bind = (turns, more) => desk.call('bindTurns', { turns, ...more });

    await bind(['auto', 'quiet', 'busy'], { jobs: ['aaaaaa'] });
    const bound = await desk.turns();
    expect(bound).toMatchObject({
      auto: { automatic: true },
      quiet: { mixed: false },
      busy: { mixed: true, automatic: false },
    });
    await bind(['quiet', 'busy'], { jobs: ['aaaaaa', 'aaaaaa'] });
    for (const [turns, more, code] of [
      [['spare', 'quiet'], { jobs: ['bbbbbb'] }, 'already-bound'],
      [['auto'], { purpose: 'setup' }, 'already-bound'],
      [['thread'], { purpose: 'cloud-only', jobs: ['aaaaaa'] }, 'already-bound'],
      [['spare'], {}, 'job-required'],
      [['spare'], { jobs: ['nojob1'] }, 'unknown-job'],
      [['spa'], { purpose: 'setup' }, 'unknown-turn'],
    ])
      await expect(bind(turns, more)).rejects.toMatchObject({ reason: { code } });
    await expect(desk.call('unbindTurns', { turns: ['auto'] })).rejects.toThrow('The log shows');
    expect(await desk.turns()).toEqual(bound);

    await desk.call('unbindTurns', { turns: ['quiet'] });
    expect(await bind(['quiet'], { jobs: ['bbbbbb'], mixed: true })).toMatchObject([{ jobs: ['bbbbbb'], mixed: true }]);
  });
});

describe('the ledger', () => {
  const sides = (groups) =>
    Object.fromEntries(groups.map(({ key, local, cloud }) => [key, [local.input_tokens, cloud.input_tokens]]));

  test('keeps accounts and outcomes apart, and charges every attempt to the accepted jobs', async () => {
    using desk = openDesk();
    const mixed = (thread) => [thread.mcp('c3', 'delegate'), works(thread)];
    await desk.read(
      rollout({ one: delegates('c1'), two: delegates('c2'), 'three@5000': mixed, install: works, other: works }),
    );
    await desk.call('bindTurns', { turns: ['install'], purpose: 'setup' });
    const known = { input_tokens: 10, cached_input_tokens: null, output_tokens: 1 };
    const unknown = { input_tokens: null, cached_input_tokens: null, output_tokens: null };
    addJob(desk, 'aaaaaa', mcp('c1'), { usage: [known, unknown] });
    addJob(desk, 'bbbbbb', mcp('c2'), { review: 'repaired', usage: [known] });
    addJob(desk, 'cccccc', mcp('c2'), { review: 'none', usage: [unknown] });
    addJob(desk, 'dddddd', mcp('c3'));
    addJob(desk, 'eeeeee', { via: 'script', client: EVALUATION_CLIENT }, { review: 'rejected', usage: [known] });

    const ledger = await desk.ledger();
    expect(ledger.local).toMatchObject({
      requests: 5,
      incomplete_requests: 2,
      input_tokens: 30,
      cached_input_tokens: null,
    });
    expect(ledger.per_accepted_job).toEqual({
      jobs: 4,
      accepted: 2,
      unproved: 0,
      repaired: 1,
      tokens: 1000,
      tokens_with_mixed: 3500,
    });
    expect(sides(ledger.by.account)).toEqual({
      operating: [20, 1800],
      mixed: [0, 4900],
      evaluation: [10, 0],
      setup: [0, 900],
      unbound: [0, 900],
    });
    expect(sides(ledger.by.outcome)).toEqual({
      accepted: [10, 5800],
      repaired: [10, 0],
      failed: [null, 0],
      rejected: [10, 0],
      several: [0, 900],
      'no job': [0, 1800],
    });
    expect(sides(ledger.by.model)).toEqual({ coder: [30, 0], 'gpt-5': [0, 8500] });
    expect(sides(ledger.by.project)).toEqual({ '/repo': [30, 8500] });
    expect(ledger.savings).toBeNull();
  });

  test('a turn that passes midnight is in both days', async () => {
    using desk = openDesk();
    const midnight = new Date().setHours(0, 0, 0, 0);
    const session = claudeSession('S', { at: midnight - 1 });
    await desk.read({ 's.jsonl': [session.reply('m1', USED), session.reply('m2', counts(5, 1))] });
    expect(sides((await desk.ledger()).by.day)).toEqual({ [dayOf(midnight - 1)]: [0, 900], [dayOf(midnight)]: [0, 5] });
    expect(await desk.ledger({ days: 1 })).toMatchObject({ since: dayOf(midnight), cloud: { input_tokens: 5 } });
  });

  const FAILED = { review: 'none' };
  test.each([
    ['a saving', [[mcp('c1')]], { net_tokens: 4000, shared_turns: 0 }],
    ['a person spends no cloud token', [[{ via: 'dock' }]], { net_tokens: 5000 }],
    [
      'a failed try is paid for',
      [
        [mcp('c1'), FAILED],
        [mcp('c2'), { retry_of: 'job000' }],
      ],
      { net_tokens: 3000 },
    ],
    [
      'so is a second job on the contract',
      [
        [mcp('c1'), FAILED],
        [mcp('c2'), { objective: 'job000' }],
      ],
      { net_tokens: 3000 },
    ],
    ['no result, no credit', [[mcp('c1'), FAILED]], { net_tokens: -1000, undelivered: 1 }],
    ['a shared turn counts whole', [[mcp('c1')], [mcp('c1')]], { net_tokens: 4000, shared_turns: 1 }],
    ['an undecided job settles nothing', [[mcp('c1'), { review: 'pending' }]], null],
    ['nor does a delegation that no log shows', [[mcp('unseen')]], null],
  ])('with a cloud-only run: %s', async (_, jobs, savings) => {
    using desk = openDesk();
    await desk.read(rollout({ one: delegates('c1'), two: delegates('c2'), 'alone@5000': works, again: works }));
    for (const [index, [by, more]] of jobs.entries()) addJob(desk, `job00${index}`, by, more);
    const record = (turn) => desk.call('bindTurns', { turns: [turn], purpose: 'cloud-only', jobs: ['job000'] });
    await record('alone');
    await record('alone');
    await expect(record('again')).rejects.toThrow('has a cloud-only run already');
    expect(await desk.ledger()).toMatchObject({
      savings,
      savings_note: savings ? null : expect.stringContaining('job000'),
    });
  });
});
