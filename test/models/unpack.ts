/** Reads weights back as ggml does, for the types F32, Q8_0, Q4_K and BF16. */
export function unpack(type: number, bytes: Buffer, count: number): Float32Array {
  const half = (at: number) => {
    const bits = bytes.readUInt16LE(at);
    const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
    return (bits >> 15 ? -1 : 1) * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
  };
  const q4k = (index: number) => {
    const [at, group] = [(index >> 8) * 144, (index >> 5) & 7];
    const q = (place: number) => bytes[at + 4 + place];
    const scale = group < 4 ? q(group) & 63 : (q(group + 4) & 15) | ((q(group - 4) >> 6) << 4);
    const least = group < 4 ? q(group + 4) & 63 : (q(group + 4) >> 4) | ((q(group) >> 6) << 4);
    const pair = bytes[at + 16 + (group >> 1) * 32 + (index & 31)];
    return half(at) * scale * (group % 2 ? pair >> 4 : pair & 15) - half(at + 2) * least;
  };
  const readers: Record<number, (index: number) => number> = {
    0: (index) => bytes.readFloatLE(4 * index),
    8: (index) => half((index >> 5) * 34) * bytes.readInt8((index >> 5) * 34 + 2 + (index & 31)),
    12: q4k,
    30: (index) => Buffer.of(0, 0, bytes[2 * index], bytes[2 * index + 1]).readFloatLE(),
  };
  return Float32Array.from({ length: count }, (_, index) => readers[type](index));
}

/** The size of the error, as a share of the size of the true weights. */
export function relativeError(found: Float32Array, truth: Float32Array): number {
  const size = (values: Float32Array) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  return size(found.map((value, index) => value - truth[index])) / size(truth);
}
