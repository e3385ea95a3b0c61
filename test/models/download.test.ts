import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gguf } from '@huggingface/gguf';
import { expect, it, vi } from 'vitest';
import { convertCheckpoint } from '../../main/models/hub/convert.ts';
import { sha256 } from '../../main/platform/hash.ts';
import { ggufFile } from '../support/ollama.ts';
import { tempFolder, tempHome } from '../support/repo.ts';
import { weightsFolder } from '../support/weights.ts';
import { startHub } from './hub.ts';
import { fault, modelsOn, NO_CONFIG, never } from './rig.ts';

const NAME = 'qwen2.5-coder-1.5b';
const BYTES = randomBytes(100_000);

async function setUp() {
  const files = { 'coder-q8_0.gguf': randomBytes(9), 'coder-q4_k_m.gguf': BYTES };
  const hub = await startHub('Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF', files);
  const home = tempHome();
  const get = (name = NAME, signal = never) => modelsOn(16, 12, home).download(name, () => {}, signal);
  return { hub, home, get, target: join(home.dir, 'models', `${NAME}.gguf`) };
}

it('makes the next model automatic after a refusal, and remembers that for a while', async () => {
  const { home, get } = await setUp();
  const automatic = async () => (await modelsOn(16, 12, home).list(NO_CONFIG)).find((model) => model.automatic)?.name;
  expect(await automatic()).toBe('qwen3.5-9b');
  await expect(get('qwen3.5-9b')).rejects.toMatchObject(fault('download-refused'));
  expect(await automatic()).toBe('qwen3.5-4b');
  using _later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 2 * 3_600_000);
  expect(await automatic()).toBe('qwen3.5-9b');
});

it('resumes a cancelled download where it stopped', async () => {
  const { hub, get, target } = await setUp();
  const cancel = new AbortController();
  hub.stopsAfter = 60_000;
  const first = get(NAME, cancel.signal);
  await vi.waitFor(() => expect(statSync(join(`${target}.part`, 'coder-q4_k_m.gguf')).size).toBe(60_000), 30_000);
  cancel.abort();
  await expect(first).rejects.toMatchObject({ name: 'AbortError' });
  expect(existsSync(target)).toBe(false);

  await get();
  expect(hub.ranges).toEqual([undefined, 'bytes=60000-']);
  expect(readFileSync(target).equals(BYTES)).toBe(true);
  expect(existsSync(`${target}.part`)).toBe(false);
});

it('throws away a file with the wrong SHA-256, and starts afresh', async () => {
  const { hub, get, target } = await setUp();
  hub.corrupts = true;
  await expect(get()).rejects.toThrow(/SHA-256/);
  expect(existsSync(target)).toBe(false);
  hub.corrupts = false;
  await get();
  expect(readFileSync(target).equals(BYTES)).toBe(true);
});

it("converts a checkpoint to the same tensors and vocabulary as Ollama's import", async () => {
  const target = join(tempFolder(), 'ours.gguf');
  await convertCheckpoint(await weightsFolder(), target);
  const read = async (path: string) => {
    const { metadata, tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
    const bytes = readFileSync(path);
    const tensors = tensorInfos.map(({ name, shape, dtype, offset }) => {
      const start = Number(tensorDataOffset + offset);
      const length = Number(shape.reduce((all, side) => all * side)) * (dtype === 0 ? 4 : 2);
      return [name, { shape, dtype, sha: sha256(bytes.subarray(start, start + length)) }];
    });
    return { metadata: metadata as Record<string, unknown>, tensors: Object.fromEntries(tensors) };
  };
  const [ours, theirs] = [await read(target), await read(await ggufFile())];
  expect(Object.keys(ours.tensors)).toHaveLength(272);
  expect(ours.tensors).toEqual(theirs.tensors);
  // Ollama does not recognise this model's way of splitting text, which takes digits one by one.
  const { 'tokenizer.ggml.pre': pre, kv_count, ...shared } = ours.metadata;
  expect(theirs.metadata).toMatchObject(shared);
  expect(pre).toBe('smollm');
});
