import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat, statfs } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { Fault } from '../../../shared/fault.ts';
import { formatBytes } from '../../../shared/format.ts';
import type { Progress } from '../../../shared/machine.ts';
import { fileDigest } from '../file-digest.ts';
import type { CatalogueEntry } from './catalogue.ts';
import { convertCheckpoint } from './convert.ts';

const PROGRESS_EVERY_MS = 200;

const listing = z.object({
  sha: z.string(),
  siblings: z.array(z.object({ rfilename: z.string(), lfs: z.object({ sha256: z.string() }).nullish() })),
});

function refused({ repository }: CatalogueEntry, why: string): Fault {
  const remedy = 'Choose another from `understudy models`, or name a GGUF file that you have.';
  return new Fault('download-refused', 'infrastructure', `Hugging Face will not serve ${repository} (${why}).`, remedy);
}

function failed({ repository }: CatalogueEntry, why: string): Fault {
  const remedy = 'Check the connection and try again; it resumes where it stopped.';
  return new Fault('download-failed', 'infrastructure', `The download of ${repository} failed (${why}).`, remedy);
}

async function get(entry: CatalogueEntry, path: string, from: number, signal: AbortSignal): Promise<Response> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const response = await fetch(`${hub}/${path}`, { signal, headers: from > 0 ? { range: `bytes=${from}-` } : {} });
  // 416: what we have already is the whole file.
  if (response.ok || response.status === 416) return response;
  await response.body?.cancel();
  throw ([401, 403, 404, 451].includes(response.status) ? refused : failed)(entry, `status ${response.status}`);
}

/** The files to fetch, fixed to one revision so that a change on the hub cannot mix two versions. */
async function pin(
  entry: CatalogueEntry,
  signal: AbortSignal,
): Promise<{ revision: string; files: Record<string, string> }> {
  const { source, repository } = entry;
  if ('files' in source) return source;
  const { sha, siblings } = listing.parse(
    await (await get(entry, `api/models/${repository}?blobs=true`, 0, signal)).json(),
  );
  const [file] = siblings
    .filter(({ rfilename }) => rfilename.toLowerCase().endsWith(`-${source.quant}.gguf`.toLowerCase()))
    .sort((a, b) => a.rfilename.length - b.rfilename.length);
  if (!file?.lfs) throw refused(entry, `it has no ${source.quant} file`);
  return { revision: sha, files: { [file.rfilename]: file.lfs.sha256 } };
}

async function sizeOf(file: string): Promise<number> {
  return (await stat(file).catch(() => null))?.size ?? 0;
}

async function requireSpace(entry: CatalogueEntry, folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  const cause = `${entry.name} needs ${formatBytes(bytes)} more disk, and ${formatBytes(bavail * bsize)} is free.`;
  throw new Fault('disk-full', 'infrastructure', cause, 'Free some space, or choose a smaller model.');
}

async function fetchFiles(
  entry: CatalogueEntry,
  folder: string,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<string[]> {
  const { revision, files } = await pin(entry, signal);
  const fetched: string[] = [];
  let [done, shownAt] = [0, 0];
  for (const [name, sha256] of Object.entries(files)) {
    const file = join(folder, basename(name));
    const response = await get(entry, `${entry.repository}/resolve/${revision}/${name}`, await sizeOf(file), signal);
    const resumes = response.status !== 200;
    if (resumes) done += await sizeOf(file);
    await requireSpace(entry, folder, entry.sizeBytes - done);

    const counted = async function* (chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        done += chunk.length;
        yield chunk;
        if (performance.now() - shownAt < PROGRESS_EVERY_MS) continue;
        shownAt = performance.now();
        onProgress({ message: `Downloading ${entry.name}`, done, total: Math.max(done, entry.sizeBytes) });
      }
    };
    if (response.ok && response.body) {
      await pipeline(counted(response.body), createWriteStream(file, { flags: resumes ? 'a' : 'w' }), { signal });
    }
    if ((await fileDigest(file, signal)) !== sha256) {
      await rm(file);
      throw failed(entry, `${name} does not have its published SHA-256`);
    }
    fetched.push(file);
  }
  return fetched;
}

/** `target` appears only when it is whole and checked. What a cancel leaves beside it is resumed. */
export async function download(
  entry: CatalogueEntry,
  target: string,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<void> {
  const folder = `${target}.part`;
  await mkdir(folder, { recursive: true });
  let [gguf = ''] = await fetchFiles(entry, folder, onProgress, signal).catch((error: Error & { cause?: Error }) => {
    signal.throwIfAborted();
    throw error instanceof Fault || 'syscall' in error ? error : failed(entry, (error.cause ?? error).message);
  });
  if ('files' in entry.source) {
    onProgress({ message: `Converting ${entry.name}` });
    gguf = join(folder, 'converted.gguf');
    await convertCheckpoint(folder, gguf);
  }
  await rename(gguf, target);
  await rm(folder, { recursive: true });
}
