import { writeFile } from 'node:fs/promises';
import { readMetadata, readTensors, type Tensor } from './checkpoint.ts';
import { ggufHeader, padding } from './gguf-header.ts';
import { F32, type Format, packed, packedBytes, Q4_K, Q8_0 } from './quantize.ts';

/** These lose most from rounding. The embedding also picks each token of a reply. */
const DELICATE = /token_embd|attn_[kv]\.|ffn_down/;

function formatOf({ name, shape: [, width] }: Tensor): Format {
  if (width === undefined) return F32;
  return DELICATE.test(name) || width % Q4_K.blockWeights !== 0 ? Q8_0 : Q4_K;
}

/** Rewrites the checkpoint in `folder` as a quantized GGUF file. It keeps a core busy, and reports bytes written. */
export async function convertCheckpoint(
  folder: string,
  target: string,
  onProgress: (done: number, total: number) => void,
): Promise<void> {
  const tensors = readTensors(folder).map((tensor) => {
    const format = formatOf(tensor);
    const weights = tensor.shape.reduce((all, side) => all * side);
    return { ...tensor, format, type: format.type, bytes: packedBytes(format, weights) };
  });
  const total = tensors.reduce((sum, { bytes }) => sum + bytes, 0);
  function* parts(): Generator<Buffer> {
    yield ggufHeader(readMetadata(folder), tensors);
    let done = 0;
    for (const { format, bytes, pieces } of tensors) {
      for (const weights of pieces()) {
        yield packed(format, weights);
        done += packedBytes(format, weights.length);
        onProgress(done, total);
      }
      yield padding(bytes);
    }
  }
  await writeFile(target, parts());
}
