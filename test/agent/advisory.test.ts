import { describe, expect, it } from 'vitest';
import { answerQuestion, checkFit } from '../../main/agent/index.ts';
import { snapshotOf } from '../support/repo.ts';
import { block, profileOf, type Scripted, scriptedModel, taskOf } from './harness.ts';

const snapshot = await snapshotOf({
  'cart.py': 'def grand_total():\n    return 3\n',
  'tax.py': 'RATE = 7\n',
  'big.txt': 'a line of text\n'.repeat(4000),
  'logo.png': Buffer.alloc(100_000),
});

async function ask(replies: Scripted[], fields: object = {}) {
  const model = scriptedModel(replies);
  const events = [];
  const task = taskOf({ objective: 'What is the rate?', lane: 'advisory', context: 'tax.py', ...fields });
  const answer = await answerQuestion({ task, snapshot, model, emit: (event) => events.push(event) });
  return { answer, events, prompts: model.prompts };
}

describe('a question', () => {
  it('is asked over the named files alone, with no tools, and answered without thoughts', async () => {
    const { answer, prompts } = await ask(['<think>hm</think>\nSeven.']);
    expect(answer).toBe('Seven.');
    expect(prompts).toMatchObject([
      { tools: [], messages: [{}, { content: 'tax.py\n```\nRATE = 7\n```\n\nQuestion: What is the rate?' }] },
    ]);
  });

  it('finds its own files when it names none', async () => {
    const { prompts } = await ask(['Three.'], { objective: 'What does grand_total return?', context: [] });
    expect(prompts[0].messages[1].content).toContain('return 3');
  });

  it('gets an edit as text', async () => {
    const text = block('tax.py', 'RATE = 7', 'RATE = 8');
    expect(await ask([text])).toMatchObject({ answer: text.trim(), events: [] });
  });

  it('has a long answer shortened, or failing that visibly cut', async () => {
    expect((await ask(['It is seven.'], { max_words: 3 })).prompts).toHaveLength(1);
    expect((await ask(['The rate is seven.', 'Seven.'], { max_words: 3 })).answer).toBe('Seven.');
    for (const replies of [['The rate is seven.'], ['a b c d e', 'The rate is seven.']]) {
      expect(await ask(replies, { max_words: 3 })).toMatchObject({
        answer: 'The rate is…',
        events: [{ type: 'note' }],
      });
    }
  });

  it('is asked again after a broken stream', async () => {
    expect((await ask([{ end: 'broken', text: 'Sev' }, 'Seven.'])).answer).toBe('Seven.');
  });

  it.each([
    [{ end: 'length', text: 'It is' }, {}, 'cut-off'],
    [{ text: '<think>hm</think> ' }, {}, 'no-answer'],
    [{ text: 'a' }, { context: ['tax.py', 'taxes.py'] }, 'no-context'],
    [{ text: 'a' }, { context: 'logo.png' }, 'no-context'],
    [{ text: 'a' }, { held_out: { files: 'tax.py', checks: 'check' } }, 'no-context'],
  ] as const)('fails on %j %j', async (reply, fields, code) => {
    await expect(ask([reply], fields)).rejects.toMatchObject({ reason: { code } });
  });
});

it.each([
  [{ context: 'big.txt' }, 8192, 'too-large'],
  [{ objective: 'word '.repeat(3900) }, 8192, 'too-large'],
  [{}, 4096, 'too-large'],
  [{ context: 'big.txt' }, 32_768, undefined],
  [{ write: 'big.txt', context: ['*.py', 'logo.png'] }, 8192, undefined],
])('judges at submission whether task %# fits', async (fields, context, code) => {
  expect((await checkFit(taskOf(fields), snapshot, profileOf({ context })))?.code).toBe(code);
});
