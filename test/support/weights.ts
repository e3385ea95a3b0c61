import { join } from 'node:path';
import { cached } from '../../bin/runtime/cache.js';
import { download } from '../../bin/runtime/download.js';
import { say } from '../../bin/runtime/programs.js';

const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const REVISION = '12fd25f77366fa6b3b4b768ec3050bf629380bac';
const FILES = [
  'config.json',
  'generation_config.json',
  'special_tokens_map.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
];

/** A folder with the safetensors weights of a real, very small chat model. It is shared: do not write to it. */
export function weightsFolder(): Promise<string> {
  return cached('smollm2-135m', async (folder) => {
    say(`Getting ${REPOSITORY} (270 MB) from Hugging Face…`);
    for (const file of FILES) {
      await download(`https://huggingface.co/${REPOSITORY}/resolve/${REVISION}/${file}`, join(folder, file));
    }
  });
}
