import { createHash } from 'node:crypto';
import { open, stat } from 'node:fs/promises';

const known = new Map<string, { version: string; digest: string }>();

/** Changes whenever the file is written to or replaced. */
export async function fileVersion(path: string): Promise<string> {
  const { ino, size, mtimeMs } = await stat(path);
  return `${ino} ${size} ${mtimeMs}`;
}

/** The SHA-256 of a file of any size, read once for each version of it. */
export async function fileDigest(path: string, signal: AbortSignal): Promise<string> {
  const version = await fileVersion(path);
  const before = known.get(path);
  if (before?.version === version) return before.digest;

  const hash = createHash('sha256');
  // One buffer for the whole file keeps the controller small.
  const buffer = Buffer.allocUnsafe(2 ** 20);
  const file = await open(path);
  try {
    for (let read = await file.read(buffer); read.bytesRead > 0; read = await file.read(buffer)) {
      signal.throwIfAborted();
      hash.update(buffer.subarray(0, read.bytesRead));
    }
  } finally {
    await file.close();
  }
  const digest = hash.digest('hex');
  known.set(path, { version, digest });
  return digest;
}
