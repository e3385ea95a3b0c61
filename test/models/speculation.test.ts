import * as fc from 'fast-check';
import { getLlama, LlamaChat, LlamaLogLevel } from 'node-llama-cpp';
import { describe, expect, it } from 'vitest';
import { draftFrom, speculate } from '../../main/models/embedded/speculation.ts';
import { ggufFile } from '../support/ollama.ts';

describe('a draft', () => {
  it.each([
    ['nothing from text that never repeats', 'abcdefg', 8, ''],
    ['nothing from two matching tokens', 'abcdxab', 8, ''],
    ['three from a short match', 'abcdefghij-abcdef', 8, 'ghi'],
    ['seven from a long one', 'abcdefghijkl12345678-abcdefghijkl', 8, '1234567'],
    ['no more than it may', 'abcdefghij-abcdef', 2, 'gh'],
    ['from the longest match', 'abcd12-bcd34-abcd', 15, '12-'],
    ['from the latest of equal matches', '.abc1,abc2-abc', 8, '2-a'],
    ['nothing when the window is full', 'abcdefghij-abcdef', -1, ''],
  ])('guesses %s', (_name, text, most, draft) => {
    expect(draftFrom([...text], most).join('')).toBe(draft);
  });

  it('only ever continues the text as it went on before', async () => {
    const property = fc.property(fc.stringMatching(/^[ab]{0,60}$/), fc.nat(8), (text, most) => {
      const draft = draftFrom([...text], most).join('');
      expect(draft.length).toBeLessThanOrEqual(most);
      expect(text).toContain(text.slice(-3) + draft);
    });
    await fc.assert(property, { seed: 1 });
  });
});

// Freed with the process, as in the engine: the library's `dispose` does not always return.
const llama = await getLlama({ build: 'never', gpu: false, maxThreads: 1, logLevel: LlamaLogLevel.error });
const model = await llama.loadModel({ modelPath: await ggufFile() });

describe('speculation on real weights', () => {
  const LINE = 'total = price * count + shipping_cost - discount\n';
  const prompt = model.tokenize(LINE.repeat(3));

  async function open(most: number) {
    const context = await model.createContext({ contextSize: 256, threads: 1 });
    const sequence = context.getSequence();
    if (most > 0) speculate(sequence, most);
    return sequence;
  }

  it('writes what plain decoding writes, in fewer passes', async () => {
    const write = async (most: number) => {
      const sequence = await open(most);
      const [tokens, positions] = [[] as number[], new Set<number>()];
      for await (const token of sequence.evaluate(prompt)) {
        positions.add(sequence.nextTokenIndex);
        if (tokens.push(token) === 24) break;
      }
      return { tokens, passes: positions.size };
    };
    const [plain, drafted] = [await write(0), await write(8)];
    expect(drafted.tokens).toEqual(plain.tokens);
    expect(plain.passes).toBe(24);
    expect(drafted.passes).toBeLessThan(8);
  });

  it('forgets the guesses that the caller turns down', async () => {
    const sequence = await open(8);
    const generation = sequence.evaluate(prompt);
    const other = model.tokenize('# done');
    await generation.next();
    expect(sequence.nextTokenIndex).toBeGreaterThan(prompt.length);
    await generation.next(other);
    expect(sequence.contextTokens).toEqual([...prompt, ...other]);
  });

  it('gives way to a grammar', async () => {
    const chat = new LlamaChat({ contextSequence: await open(8) });
    const grammar = await llama.createGrammar({ grammar: 'root ::= "total = none"' });
    const { response } = await chat.generateResponse([{ type: 'user', text: LINE }], { grammar, maxTokens: 16 });
    expect(response).toBe('total = none');
  });

  it('samples the same text from the same seed, and another from another', async () => {
    const write = async (seed: number) => {
      const tokens: number[] = [];
      for await (const token of (await open(8)).evaluate(model.tokenize('Once'), { temperature: 1, seed })) {
        if (tokens.push(token) === 8) break;
      }
      return tokens;
    };
    const first = await write(1);
    expect(await write(1)).toEqual(first);
    expect(await write(2)).not.toEqual(first);
  });
});
