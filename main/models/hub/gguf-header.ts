// Writes the header of a GGUF file, version 3.

const ALIGNMENT = 32;
const [UINT32, INT32, FLOAT32, BOOL, STRING, ARRAY] = [4, 5, 6, 7, 8, 9];

/** A bare number is an unsigned integer, and a list of numbers is one of signed integers. */
export type GgufValue = string | number | boolean | { float: number } | string[] | number[];

interface GgufTensor {
  name: string;
  type: number;
  /** The outermost dimension first, as in PyTorch. */
  shape: number[];
  bytes: number;
}

const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string): Buffer => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

function encode(value: GgufValue): Buffer[] {
  if (typeof value === 'string') return [u32(STRING), text(value)];
  if (typeof value === 'number') return [u32(UINT32), u32(value)];
  if (typeof value === 'boolean') return [u32(BOOL), Buffer.of(Number(value))];
  if (!Array.isArray(value)) return [u32(FLOAT32), Buffer.from(Float32Array.of(value.float).buffer)];
  const items = value.map((item) => (typeof item === 'string' ? text(item) : u32(item)));
  return [u32(ARRAY), u32(typeof value[0] === 'string' ? STRING : INT32), u64(value.length), Buffer.concat(items)];
}

/** What must follow this many bytes, so that the next tensor starts where a reader looks for it. */
export function padding(length: number): Buffer {
  return Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
}

export function ggufHeader(metadata: Record<string, GgufValue>, tensors: GgufTensor[]): Buffer {
  const pairs = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(pairs.length)];
  for (const [key, value] of pairs) parts.push(text(key), ...encode(value));
  let offset = 0;
  for (const { name, type, shape, bytes } of tensors) {
    parts.push(text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset));
    offset += bytes + padding(bytes).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, padding(header.length)]);
}
