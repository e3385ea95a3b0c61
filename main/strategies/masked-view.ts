import type { FileMode } from '../../shared/candidate.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import { textOf } from '../repo/secrets/find.ts';
import { type Masker, newMaskIn, rewrite } from '../repo/secrets/masker.ts';
import { searchAll } from '../repo/secrets/search-all.ts';
import { secretsOf } from '../repo/secrets/survey.ts';

const WITHHELD = Buffer.from('[This file holds secrets. The checks can read it; you cannot read or change it.]\n');

/** A snapshot as a model may see it, and the way back from what the model makes of it. Each file is searched as it is read. */
export class MaskedView {
  /** Only `read` is masked, so this is never given to a sandbox. */
  readonly snapshot: Snapshot;
  readonly masker: Masker;
  readonly #real: Snapshot;

  static async of(real: Snapshot): Promise<MaskedView> {
    return new MaskedView(real, (await secretsOf(real)).masker.fork());
  }

  private constructor(real: Snapshot, masker: Masker) {
    this.#real = real;
    this.masker = masker;
    this.snapshot = {
      ...real,
      read: async (path) => this.#show(path, await real.read(path), real.files.get(path)?.mode),
    };
  }

  mask(overlay: Overlay): Overlay {
    return new Map(
      [...overlay].map(([path, file]) => [path, file && { ...file, bytes: this.#hide(path, file.bytes) }]),
    );
  }

  /** What leaves no secret in a folder that holds the snapshot. Secret files go, and so do those that were not searched. */
  async cover(): Promise<{ overlay: Overlay; unsearched: string[] }> {
    const { values, secretFiles, holders, unsearched } = await searchAll(this.#real);
    this.masker.add(values);
    const overlay = new Map<string, { bytes: Buffer; mode: FileMode } | null>();
    for (const path of holders)
      overlay.set(path, { bytes: await this.snapshot.read(path), mode: this.#real.files.get(path)?.mode ?? 'file' });
    for (const path of [...secretFiles, ...unsearched]) overlay.set(path, null);
    return { overlay, unsearched };
  }

  /**
   * A secret may stay in its file, or move between the files that change. It never spreads to others: such a mask
   * stays, for the judge to refuse. `start` is the real overlay that the work began from.
   */
  async restore(overlay: Overlay, start: Overlay = new Map()): Promise<Overlay> {
    if (![...overlay.values()].some((file) => file && newMaskIn(file.bytes))) return overlay;
    const stored = [...overlay.keys()]
      .filter((path) => this.#real.files.has(path))
      .map((path) => this.#real.read(path));
    const earlier = [...start.values()].flatMap((file) => file?.bytes ?? []);
    const texts = [...(await Promise.all(stored)), ...earlier].map((bytes) => textOf(bytes)?.text ?? '');
    const unmask = (text: string): string =>
      this.masker.unmask(text, (value) => texts.some((old) => old.includes(value)));
    return new Map([...overlay].map(([path, file]) => [path, file && { ...file, bytes: rewrite(file.bytes, unmask) }]));
  }

  #show(path: string, bytes: Buffer, mode: FileMode | undefined): Buffer {
    if (mode === 'symlink') return bytes;
    return this.masker.learn(path, bytes) ? WITHHELD : this.masker.maskFile(bytes);
  }

  #hide(path: string, bytes: Buffer): Buffer {
    this.masker.learn(path, bytes);
    return this.masker.maskFile(bytes);
  }
}
