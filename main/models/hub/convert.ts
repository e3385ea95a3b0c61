// The catalogue's last resorts are published only as BF16 safetensors checkpoints, which the engine cannot read.
import { type FileHandle, open, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type GgufTensor, type GgufValue, ggufHeader, padding } from './gguf-header.ts';

const [NORMAL_TOKEN, CONTROL_TOKEN] = [1, 3];

/** A whole tensor may be 200 MB, which the controller should not hold. */
const PIECE_BYTES = 2 ** 20;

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

interface Stored {
  shape: number[];
  data_offsets: [number, number];
}

async function readMetadata(folder: string): Promise<Record<string, GgufValue>> {
  const files = ['config.json', 'tokenizer.json', 'tokenizer_config.json'].map((name) =>
    readFile(join(folder, name), 'utf8'),
  );
  const [config, tokenizer, { chat_template }] = (await Promise.all(files)).map((text) => JSON.parse(text));
  const tokens: string[] = [];
  for (const [token, id] of Object.entries<number>(tokenizer.model.vocab)) tokens[id] = token;
  const special = new Set(tokenizer.added_tokens.map(({ id }: { id: number }) => id));
  return {
    'general.architecture': 'llama',
    'llama.block_count': config.num_hidden_layers,
    'llama.context_length': config.max_position_embeddings,
    'llama.embedding_length': config.hidden_size,
    'llama.feed_forward_length': config.intermediate_size,
    'llama.attention.head_count': config.num_attention_heads,
    'llama.attention.head_count_kv': config.num_key_value_heads,
    'llama.attention.layer_norm_rms_epsilon': { float: config.rms_norm_eps },
    'llama.rope.freq_base': { float: config.rope_theta },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'smollm',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': tokens.map((_, id) => (special.has(id) ? CONTROL_TOKEN : NORMAL_TOKEN)),
    'tokenizer.ggml.merges': tokenizer.model.merges,
    'tokenizer.ggml.bos_token_id': config.bos_token_id,
    'tokenizer.ggml.eos_token_id': config.eos_token_id,
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': chat_template,
  };
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  return (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
}

/** BF16 is the upper half of a 32-bit float. */
function widened(data: Buffer): Buffer {
  return Buffer.from(
    Uint32Array.from({ length: data.length / 2 }, (_, index) => data.readUInt16LE(2 * index) << 16).buffer,
  );
}

/** The checkpoint rotates each head's first half against its second; llama.cpp rotates neighbouring rows. */
function interleaved(data: Buffer, rows: number, headSize: number): Buffer {
  const rowBytes = data.length / rows;
  const reordered = Array.from({ length: rows }, (_, row) => {
    const place = row % headSize;
    const from = row - place + (place >> 1) + (place % 2) * (headSize / 2);
    return data.subarray(from * rowBytes, (from + 1) * rowBytes);
  });
  return Buffer.concat(reordered);
}

/** Rewrites the Llama checkpoint in `folder` as GGUF. No weight changes its value. */
export async function convertCheckpoint(folder: string, target: string): Promise<void> {
  const metadata = await readMetadata(folder);
  const headSize = Number(metadata['llama.embedding_length']) / Number(metadata['llama.attention.head_count']);
  const file = await open(join(folder, 'model.safetensors'));
  try {
    const indexBytes = (await readAt(file, 0, 8)).readUInt32LE();
    const { __metadata__, ...index }: Record<string, Stored> = JSON.parse(
      (await readAt(file, 8, indexBytes)).toString(),
    );
    const tensors = Object.entries(index).map(
      ([
        given,
        {
          shape,
          data_offsets: [start, end],
        },
      ]) => {
        const name = Object.entries(NAMES).reduce((renamed, [from, to]) => renamed.replace(from, to), given);
        const [type, bytes]: [GgufTensor['type'], number] =
          shape.length === 1 ? ['F32', 2 * (end - start)] : ['BF16', end - start];
        return { name, shape, type, bytes, start, end };
      },
    );

    const pieces = async function* (): AsyncGenerator<Buffer> {
      yield ggufHeader(metadata, tensors);
      for (const { name, shape, type, bytes, start, end } of tensors) {
        const read = (from = start, to = end): Promise<Buffer> => readAt(file, 8 + indexBytes + from, to - from);
        if (type === 'F32') yield widened(await read());
        else if (/attn_[qk]\./.test(name)) yield interleaved(await read(), shape[0] ?? 0, headSize);
        else for (let at = start; at < end; at += PIECE_BYTES) yield read(at, Math.min(end, at + PIECE_BYTES));
        yield padding(bytes);
      }
    };
    await writeFile(target, pieces());
  } finally {
    await file.close();
  }
}
