// The engine's formats for a tensor's weights. node-llama-cpp reads them, but has no way to write them.

export interface Format {
  /** ggml's number for it. */
  type: number;
  /** A row is a whole number of blocks. */
  blockWeights: number;
  blockBytes: number;
  /** Fills the block at `at` from the weights that start at `from`. */
  pack(weights: Float32Array, from: number, out: Buffer, at: number): void;
}

/** Weights that share a scale. */
const GROUP = 32;
const GROUPS = 8;

/** Writes a number of 0 or more as a 16-bit float, and returns what a reader will find there. */
function writeHalf(out: Buffer, at: number, value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  const unit = 2 ** (exponent - 10);
  const units = Math.round(value / unit);
  out.writeUInt16LE(((exponent + 14) << 10) + units, at);
  return units * unit;
}

const inverse = (value: number): number => (value > 0 ? 1 / value : 0);

/** The nearest whole number from 0 to `most`. */
function level(value: number, most: number): number {
  return Math.max(0, Math.min((value + 0.5) | 0, most));
}

/** The `step` and `depth` for which `step * level - depth` comes nearest to a group, with 16 levels. */
function fitGroup(weights: Float32Array, from: number): { step: number; depth: number } {
  let [low, high, sum] = [0, 0, 0];
  for (let index = from; index < from + GROUP; index++) {
    const weight = weights[index] as number;
    if (weight < low) low = weight;
    if (weight > high) high = weight;
    sum += weight;
  }
  const perStep = inverse((high - low) / 15);
  let [levels, squares, products] = [0, 0, 0];
  for (let index = from; index < from + GROUP; index++) {
    const weight = weights[index] as number;
    const chosen = level((weight - low) * perStep, 15);
    levels += chosen;
    squares += chosen * chosen;
    products += chosen * weight;
  }
  // The line of least squares through these levels, unless its depth is below 0, which the format cannot hold.
  const step = (GROUP * products - levels * sum) * inverse(GROUP * squares - levels * levels);
  const depth = (step * levels - sum) / GROUP;
  return depth < 0 ? { step: (high - low) / 15, depth: -low } : { step, depth };
}

export const F32: Format = {
  type: 0,
  blockWeights: 1,
  blockBytes: 4,
  pack: (weights, from, out, at) => void out.writeFloatLE(weights[from] as number, at),
};

/** One scale, then a signed byte for each weight. */
export const Q8_0: Format = {
  type: 8,
  blockWeights: GROUP,
  blockBytes: 2 + GROUP,
  pack(weights, from, out, at) {
    let largest = 0;
    for (let index = from; index < from + GROUP; index++)
      largest = Math.max(largest, Math.abs(weights[index] as number));
    const perStep = inverse(writeHalf(out, at, largest / 127));
    for (let index = 0; index < GROUP; index++) {
      out[at + 2 + index] = level((weights[from + index] as number) * perStep + 127, 254) - 127;
    }
  },
};

/** Two units; each group's step and depth as 6-bit multiples of them, in 12 bytes; then 4 bits for each weight. */
export const Q4_K: Format = {
  type: 12,
  blockWeights: GROUPS * GROUP,
  blockBytes: 16 + (GROUPS * GROUP) / 2,
  pack(weights, from, out, at) {
    const fits = [];
    let [widest, deepest] = [0, 0];
    for (let group = 0; group < GROUPS; group++) {
      const fit = fitGroup(weights, from + group * GROUP);
      widest = Math.max(widest, fit.step);
      deepest = Math.max(deepest, fit.depth);
      fits.push(fit);
    }
    const stepUnit = writeHalf(out, at, widest / 63);
    const depthUnit = writeHalf(out, at + 2, deepest / 63);
    const add = (place: number, bits: number): void => {
      out[at + place] = (out[at + place] as number) | bits;
    };

    for (const [group, fit] of fits.entries()) {
      const steps = level(fit.step * inverse(stepUnit), 63);
      const depths = level(fit.depth * inverse(depthUnit), 63);
      if (group < 4) {
        add(4 + group, steps);
        add(8 + group, depths);
      } else {
        // The upper two bits go where the first four groups leave room.
        add(8 + group, (steps & 15) | ((depths & 15) << 4));
        add(group, (steps >> 4) << 6);
        add(4 + group, (depths >> 4) << 6);
      }
      const perStep = inverse(steps * stepUnit);
      const depth = depths * depthUnit;
      // Two groups share 32 bytes, the first in their lower halves.
      for (let index = 0; index < GROUP; index++) {
        const chosen = level(((weights[from + group * GROUP + index] as number) + depth) * perStep, 15);
        add(16 + (group >> 1) * GROUP + index, chosen << (4 * (group & 1)));
      }
    }
  },
};

export function packedBytes({ blockWeights, blockBytes }: Format, weights: number): number {
  return (weights / blockWeights) * blockBytes;
}

export function packed(format: Format, weights: Float32Array): Buffer {
  const out = Buffer.alloc(packedBytes(format, weights.length));
  for (let from = 0, at = 0; at < out.length; from += format.blockWeights, at += format.blockBytes) {
    format.pack(weights, from, out, at);
  }
  return out;
}
