// Secrets that open nothing. They are put together as the tests run, so that no scanner takes this repository for a leak.
import { createHash, generateKeyPairSync } from 'node:crypto';

/** Letters and digits that look random, and are the same for the same seed. */
export function noise(seed: string, length: number) {
  const text = createHash('shake256', { outputLength: 2 * length + 16 })
    .update(seed)
    .digest('base64');
  return text.replace(/[^A-Za-z0-9]/g, '').slice(0, length);
}

export const githubToken = (seed = 'github') => ['ghp', noise(seed, 36)].join('_');
export const password = (seed: string) => `${noise(seed, 5)}7q4-${noise(`${seed}!`, 6)}`;

export function privateKey() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  return privateKey.export({ type: 'pkcs8', format: 'pem' }) as string;
}

/** Its first piece of eight characters that the text holds. */
export function pieceOf(secret: string, text: string) {
  const pieces = secret
    .split('\n')
    .flatMap((line) => (line.startsWith('-----') ? [] : [...line.matchAll(/(?=(.{8}))/g)]));
  return pieces.find(([, piece]) => text.includes(piece))?.[1];
}

export const MASK = /\[MASKED:[0-9a-f]{10}\]/;
