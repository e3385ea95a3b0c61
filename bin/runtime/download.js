import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SetupError } from './programs.js';

/**
 * @param {string} url
 * @returns {Promise<Response>} a successful response
 */
export async function get(url) {
  const response = await fetch(url).catch((error) => {
    throw new SetupError(`${new URL(url).host} cannot be reached (${error.cause?.code ?? error.message}).`);
  });
  if (!response.ok) throw new SetupError(`${url} answered ${response.status}.`);
  return response;
}

/**
 * Saves a file, with progress on a terminal.
 * @param {string} url
 * @param {string} path
 * @param {string} [sha256] what its digest must be
 */
export async function download(url, path, sha256) {
  const response = await get(url);
  const total = Number(response.headers.get('content-length'));
  const hash = createHash('sha256');
  let received = 0;
  let shown = '';
  /** @param {string} line */
  const show = (line) => {
    if (process.stderr.isTTY && line !== shown) process.stderr.write(`\r\x1b[K${line}`);
    shown = line;
  };
  async function* chunks() {
    for await (const chunk of response.body ?? []) {
      hash.update(chunk);
      received += chunk.length;
      show(`  ${basename(path)}: ${Math.round(received / 1e6)}${total ? ` of ${Math.round(total / 1e6)}` : ''} MB`);
      yield chunk;
    }
  }
  await pipeline(chunks, createWriteStream(path)).finally(() => show(''));
  if (sha256 && hash.digest('hex') !== sha256) throw new SetupError(`${url} does not match its checksum.`);
}
