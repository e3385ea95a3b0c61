import { randomBytes } from 'node:crypto';
import { loadJson, saveJson } from '../disk.ts';

/** The key in this file, made on first use. A plain hash in a mask would let its reader try out passwords. */
export function maskKeyIn(file: string): () => Buffer {
  let key: string | null = null;
  return () => {
    key ??= loadJson<string>(file);
    if (key === null) {
      const made = randomBytes(32).toString('hex');
      saveJson(file, made);
      key = made;
    }
    return Buffer.from(key, 'hex');
  };
}
