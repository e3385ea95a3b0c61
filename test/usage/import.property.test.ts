import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Lines } from '../../main/usage/logs/lines.ts';
import { openDesk } from './desk.ts';
import { claudeSession, codexThread, counts, jsonl, sumOf, toolUse } from './logs.ts';

const history = fc.array(
  fc.record({
    client: fc.constantFrom('codex', 'old codex', 'claude'),
    /** An earlier thread of the same client, whose history this one replays. */
    forkOf: fc.option(fc.nat()),
    responses: fc.array(
      fc.record({
        output: fc.integer({ min: 1, max: 999 }),
        cached: fc.nat(900),
        repeated: fc.boolean(),
        newTurn: fc.boolean(),
      }),
      { minLength: 1, maxLength: 4 },
    ),
  }),
  { minLength: 1, maxLength: 5 },
);

/** The files that these threads leave, and what was really spent. */
function logsOf(threads) {
  const spent: object[] = [];
  const made = [];
  const files = threads.map(({ client, forkOf, responses }, index) => {
    const kin = made.filter((other) => other.client === client);
    const parent = forkOf === null ? undefined : kin[forkOf % kin.length];
    const id = `thread-${index}`;
    const own = responses.map(({ output, cached, newTurn, repeated }, place) => {
      const used = counts(1000 + spent.length, output, { cached });
      spent.push(used);
      return { id: `${id}-${place}`, used, repeated, newTurn: newTurn || place === 0 };
    });
    const steps = [...(parent?.steps ?? []), ...own];
    made.push({ client, id, steps });
    const cwd = '/répo/日本';
    if (client === 'claude') {
      const session = claudeSession(id, { cwd });
      const blocks = (step) =>
        step.repeated ? [{ type: 'text', text: '"usage":{"é":1}\n' }, toolUse(step.id, 'Read')] : undefined;
      return steps.flatMap((step) => [
        step.newTurn ? session.prompt(step.id) : [],
        session.reply(step.id, step.used, blocks(step)),
      ]);
    }
    const thread = codexThread(id, { records: client === 'codex', parent: parent?.id, cwd });
    const linesOf = (step) => [
      step.newTurn ? thread.turn(step.id) : [],
      thread.response(step.id, step.used),
      step.repeated ? thread.tokenCount(step.used) : [],
    ];
    return [thread.start(), ...steps.flatMap(linesOf)];
  });
  return { files, spent };
}

test('however logs grow, shrink and are ordered, the totals are what was spent', async () => {
  const moments = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(history, moments, async (threads, cuts) => {
      using desk = openDesk();
      const { files, spent } = logsOf(threads);
      const bytes = files.map((lines) => Buffer.from(jsonl(lines)));
      for (const [which, cut] of cuts) {
        const index = which % bytes.length;
        await desk.read({ [`${index}.jsonl`]: bytes[index].subarray(0, cut % bytes[index].length) });
      }
      await desk.read(Object.fromEntries(bytes.map((whole, index) => [`${index}.jsonl`, whole])));
      const ledger = await desk.ledger();
      expect(await desk.counts()).toEqual(sumOf(spent));
      expect(ledger.cloud).toMatchObject({ requests: spent.length, incomplete_requests: 0 });
      expect(ledger.by.project.map(({ key }) => key)).toEqual(['/répo/日本']);
      await desk.read(Object.fromEntries(bytes.map((whole, index) => [`copy/${index}.jsonl`, whole])));
      expect(await desk.ledger()).toEqual(ledger);
    }),
    { seed: 4, numRuns: 60 },
  );
});

test('skimming a line never changes what parsing it would find', async () => {
  await fc.assert(
    fc.asyncProperty(history, async (threads) => {
      const turnsFrom = async (spell) => {
        using desk = openDesk();
        await desk.read(
          Object.fromEntries(logsOf(threads).files.map((lines, index) => [`${index}.jsonl`, spell(jsonl(lines))])),
        );
        return await desk.turns();
      };
      expect(await turnsFrom((text) => text.replace(/^\{/gm, ' {').replaceAll('}\n', '}\r\n'))).toEqual(
        await turnsFrom(String),
      );
    }),
    { seed: 4, numRuns: 15 },
  );
});

test('lines do not depend on where the chunks end', async () => {
  await fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '\n') })), (chunks) => {
      const found: string[] = [];
      const lines = new Lines((line) => found.push(line.toString()));
      for (const chunk of chunks) lines.push(Buffer.from(chunk));
      expect(lines.consumed).toBe(chunks.join('').lastIndexOf('\n') + 1);
      expect([...found, lines.rest().toString()]).toEqual(chunks.join('').split('\n'));
    }),
    { seed: 4 },
  );
});
