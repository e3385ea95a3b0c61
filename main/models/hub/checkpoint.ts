// Reads a BF16 safetensors checkpoint of SmolLM2 or SmolLM3, in the terms of a GGUF file.
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { GgufValue } from './gguf-header.ts';

const [NORMAL_TOKEN, CONTROL_TOKEN, ADDED_TOKEN] = [1, 3, 4];

/** llama.cpp's name for each architecture's way of splitting text into words. */
const SPLITTERS: Record<string, string> = { llama: 'smollm', smollm3: 'smaug-bpe' };

const NAMES: Record<string, string> = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  'model.layers': 'blk',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};

export interface Tensor {
  name: string;
  /** The outermost dimension first. */
  shape: number[];
  /** Its weights, a few rows at a time. A whole tensor may take a gigabyte. */
  pieces(): Generator<Float32Array>;
}

const readJson = (folder: string, name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'));

export function readMetadata(folder: string): Record<string, GgufValue> {
  const config = readJson(folder, 'config.json');
  const { model, added_tokens } = readJson(folder, 'tokenizer.json');
  const tokens: string[] = [];
  for (const [token, id] of Object.entries<number>(model.vocab)) tokens[id] = token;
  const types = tokens.map(() => NORMAL_TOKEN);
  for (const { id, content, special } of added_tokens) {
    tokens[id] = content;
    types[id] = special ? CONTROL_TOKEN : ADDED_TOKEN;
  }
  const templateFile = join(folder, 'chat_template.jinja');
  const architecture: string = config.model_type;
  return {
    'general.architecture': architecture,
    [`${architecture}.block_count`]: config.num_hidden_layers,
    [`${architecture}.context_length`]: config.max_position_embeddings,
    [`${architecture}.embedding_length`]: config.hidden_size,
    [`${architecture}.feed_forward_length`]: config.intermediate_size,
    [`${architecture}.attention.head_count`]: config.num_attention_heads,
    [`${architecture}.attention.head_count_kv`]: config.num_key_value_heads,
    [`${architecture}.attention.layer_norm_rms_epsilon`]: { float: config.rms_norm_eps },
    [`${architecture}.rope.freq_base`]: { float: config.rope_theta },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': SPLITTERS[architecture] as string,
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': types,
    'tokenizer.ggml.merges': model.merges.map((pair: string | string[]) => [pair].flat().join(' ')),
    'tokenizer.ggml.bos_token_id': config.bos_token_id,
    'tokenizer.ggml.eos_token_id': config.eos_token_id,
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': existsSync(templateFile)
      ? readFileSync(templateFile, 'utf8')
      : readJson(folder, 'tokenizer_config.json').chat_template,
  };
}

function readAt(path: string, position: number, length: number): Buffer {
  const [file, bytes] = [openSync(path, 'r'), Buffer.alloc(length)];
  try {
    readSync(file, bytes, 0, length, position);
    return bytes;
  } finally {
    closeSync(file);
  }
}

/** BF16 is the upper half of a 32-bit float. */
function widened({ buffer }: Buffer): Float32Array {
  const halves = new Uint16Array(buffer);
  const bits = new Uint32Array(halves.length);
  for (let index = 0; index < halves.length; index++) bits[index] = (halves[index] as number) << 16;
  return new Float32Array(bits.buffer);
}

/** The checkpoint rotates a head's first half of rows against its second; llama.cpp rotates neighbouring rows. */
function interleaved(head: Float32Array, width: number): Float32Array {
  const rows = head.length / width;
  const reordered = new Float32Array(head.length);
  for (let row = 0; row < rows; row++) {
    const from = (row >> 1) + (row % 2) * (rows / 2);
    reordered.set(head.subarray(from * width, (from + 1) * width), row * width);
  }
  return reordered;
}

function tensorsIn(shard: string, headRows: number): Tensor[] {
  const indexBytes = readAt(shard, 0, 8).readUInt32LE();
  const { __metadata__, ...index }: Record<string, { shape: number[]; data_offsets: [number, number] }> = JSON.parse(
    readAt(shard, 8, indexBytes).toString(),
  );
  return Object.entries(index).map(([given, { shape, data_offsets }]) => {
    const name = Object.entries(NAMES).reduce((renamed, [from, to]) => renamed.replace(from, to), given);
    const [start, end] = data_offsets;
    const width = shape.at(-1) as number;
    const headBytes = 2 * headRows * width;
    function* pieces(): Generator<Float32Array> {
      for (let at = start; at < end; at += headBytes) {
        const weights = widened(readAt(shard, 8 + indexBytes + at, Math.min(headBytes, end - at)));
        yield /attn_[qk]\./.test(name) ? interleaved(weights, width) : weights;
      }
    }
    return { name, shape, pieces };
  });
}

export function readTensors(folder: string): Tensor[] {
  const { hidden_size, num_attention_heads } = readJson(folder, 'config.json');
  return readdirSync(folder)
    .filter((name) => name.endsWith('.safetensors'))
    .sort()
    .flatMap((name) => tensorsIn(join(folder, name), hidden_size / num_attention_heads));
}
