import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { tempHome } from '../support/repo.ts';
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

it('names every refused model at once, then offers one that is served, and remembers that for a while', async () => {
  const { home, get } = await setUp();
  const automatic = async () => (await modelsOn(16, 12, home).list(NO_CONFIG)).find((model) => model.automatic)?.name;
  expect(await automatic()).toBe('qwen3.5-9b');
  await expect(get('qwen3.5-9b')).rejects.toMatchObject({
    ...fault('download-refused'),
    message:
      'Hugging Face will not serve qwen3.5-9b (status 403), nor qwen3.6-35b-a3b, gpt-oss-20b, qwen3.5-4b or smollm3-3b.',
  });
  expect(await automatic()).toBe(NAME);
  expect(readdirSync(join(home.dir, 'models'))).toEqual(['notes.json']);
  using _later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 2 * 3_600_000);
  expect(await automatic()).toBe('qwen3.5-9b');
});

it.each([
  ['ggml-org/SmolLM3-3B-GGUF', 'SmolLM3-Q4_K_M.gguf', { name: 'smollm3-3b', size_bytes: 1.91e9 }],
  ['HuggingFaceTB/SmolLM3-3B', 'config.json', { name: 'smollm3-3b', size_bytes: 6.17e9 }],
  ['HuggingFaceTB/SmolLM2-135M-Instruct', 'config.json', undefined],
])('on a hub that serves only %s (%s), offers %j', async (repository, file, offer) => {
  await startHub(repository, { [file]: BYTES });
  const models = modelsOn(16, 12);
  await expect(models.download('qwen3.5-9b', () => {}, never)).rejects.toMatchObject(fault('download-refused'));
  const automatic = (await models.list(NO_CONFIG)).find((model) => model.automatic);
  expect(automatic && { name: automatic.name, size_bytes: automatic.size_bytes }).toEqual(offer);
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
