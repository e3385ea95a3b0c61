import { createHash } from 'node:crypto';
import { getLlama, LlamaLogLevel } from 'node-llama-cpp';
import { expect, it } from 'vitest';
import { estimateTokens } from '../../main/models/estimate.ts';
import { EXAMPLE } from '../support/example.ts';
import { ggufFile } from '../support/ollama.ts';
import { promptOf } from './rig.ts';

const llama = await getLlama({ build: 'never', gpu: false, logLevel: LlamaLogLevel.error });
const model = await llama.loadModel({ modelPath: await ggufFile(), vocabOnly: true });
const noise = createHash('shake256', { outputLength: 6000 }).update('seed').digest();

it.each([
  ['Python', Object.values(EXAMPLE).join('\n').repeat(10)],
  [
    'TypeScript',
    'export const total = (rows: Row[]): number =>\n\trows.reduce((sum, row) => sum + row.price, 0);\n'.repeat(80),
  ],
  [
    'prose',
    'A timestamp without an offset should be understood as universal time, whatever the machine thinks. '.repeat(80),
  ],
  ['numbers', JSON.stringify([...noise])],
  ['hex', noise.toString('hex')],
  ['base64', noise.toString('base64')],
  ['Japanese', 'オフセットのない時刻は協定世界時として扱う。'.repeat(100)],
])('estimates %s too high, but not by far', (_kind, text) => {
  const ratio = estimateTokens(promptOf(text)) / model.tokenize(text).length;
  expect(ratio).toBeGreaterThanOrEqual(1);
  expect(ratio).toBeLessThan(2);
});
