// Gives a test the same random numbers on both versions.
const { createHash } = require('node:crypto');

const { imul } = Math;
const counts = new Map();
let state = 0;

/** A Weyl sequence, with each step's bits mixed. */
function random() {
  state = (state + 0x9e3779b9) | 0;
  const once = imul(state ^ (state >>> 16), 0x21f0aaad);
  const twice = imul(once ^ (once >>> 15), 0x735a2d97);
  return ((twice ^ (twice >>> 15)) >>> 0) / 2 ** 32;
}

/** No two tests get the same numbers, since they, and their runner, may name files and messages by them. */
exports.seedRandom = function seedRandom(realm, test) {
  counts.set(test, (counts.get(test) ?? 0) + 1);
  const seed = [process.env.UNDERSTUDY_SEED, test, counts.get(test)].join('\n');
  state = createHash('sha256').update(seed).digest().readInt32LE();
  // One that a suite has put there stays.
  if (String(realm.Math.random).includes('random() { [native code]')) Reflect.set(realm.Math, 'random', random);
};
