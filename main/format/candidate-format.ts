// Turns a model's edits into the candidate: the same, as the project's formatter lays them out.
import { isUtf8 } from 'node:buffer';
import { plural } from '../../shared/format.ts';
import { fingerprintOf } from '../agent/workspace.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import { isBinary } from '../repo/lines.ts';
import { isMoved, onTouchedLines } from './lines.ts';
import { FormatRunner, type RunnerSetup } from './runner.ts';
import { changedStyle, holdsSettings } from './settings.ts';

const LARGEST_BYTES = 2 ** 20;

type Files = Map<string, Buffer>;
type Setup = RunnerSetup & { snapshot: Snapshot };

function withBytes(overlay: Overlay, files: Files): Overlay {
  return new Map([...overlay].map(([path, file]) => [path, file && { ...file, bytes: files.get(path) ?? file.bytes }]));
}

export class CandidateFormat {
  readonly #setup: Setup;
  readonly #runner: FormatRunner;
  readonly #results = new Map<string, Overlay>();
  /** Whether the formatter leaves a file of the snapshot as it is. */
  readonly #wasClean = new Map<string, boolean>();
  #started: Promise<void> | undefined;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#runner = new FormatRunner(setup);
  }

  /** Throws `no-formatter` if a stated formatter cannot start. One that was detected is not tried until it is needed. */
  async requireStart(signal: AbortSignal): Promise<void> {
    if (this.#setup.formatting.stated) this.#started ??= this.#runner.requireStart(signal);
    await this.#started;
  }

  /** Equal edits give equal bytes, and those give themselves, so that what was checked is what is verified. */
  async apply(own: Overlay, signal: AbortSignal): Promise<Overlay> {
    const key = fingerprintOf(own);
    const formatted = this.#results.get(key) ?? (await this.#format(new Map(own), signal));
    // Of two runs side by side, the first to end holds.
    const result = this.#results.get(key) ?? formatted;
    this.#results.set(key, result).set(fingerprintOf(result), result);
    return result;
  }

  async #format(own: Overlay, signal: AbortSignal): Promise<Overlay> {
    const { snapshot, scope, emit } = this.#setup;
    // The judge refuses such a candidate as it is, and nothing runs on it.
    for (const path of own.keys()) if (await scope.refusal(path)) return own;
    // The formatter reads the snapshot's settings, since new ones may name a program of the model's.
    const tree = new Map([...own].filter(([path]) => !holdsSettings(path)));
    const texts: Files = new Map();
    for (const [path, file] of tree) {
      if (!file || file.mode === 'symlink' || file.bytes.length > LARGEST_BYTES) continue;
      if (isUtf8(file.bytes) && !isBinary(file.bytes)) texts.set(path, file.bytes);
    }
    if (this.#runner.namesFor([...texts.keys()]).length === 0) return own;
    // Those would undo a change of style that was asked for.
    const settings = await changedStyle(snapshot, own);
    if (settings) {
      emit({ type: 'note', message: `Nothing was formatted, since the settings in ${settings} changed.` });
      return own;
    }

    const files = await this.#changesTo(tree, texts, signal);
    if (files.size === 0) return own;
    const paths = [...files.keys()];
    const which = paths.length > 3 ? plural(paths.length, 'file') : paths.join(', ');
    emit({ type: 'note', message: `Formatted ${which} with ${this.#runner.namesFor(paths).join(' and ')}.` });
    return withBytes(own, files);
  }

  /** The new bytes of those files that change. */
  async #changesTo(own: Overlay, texts: Files, signal: AbortSignal): Promise<Files> {
    const whole = await this.#runner.format(own, [...texts.keys()], signal);
    const files: Files = new Map();
    // Where the formatter went beyond the lines that the job touched.
    const parts: Files = new Map();
    for (const [path, formatted] of whole) {
      const text = texts.get(path) as Buffer;
      if (formatted.equals(text)) continue;
      const old = await this.#oldText(path, text, own);
      const part = old ? onTouchedLines(old, text, formatted) : formatted;
      (part.equals(formatted) ? files : parts).set(path, part);
    }

    await this.#learnCleanness([...parts.keys()], signal);
    for (const [path, part] of parts) {
      if (this.#wasClean.get(path)) files.set(path, whole.get(path) as Buffer);
      if (files.has(path) || part.equals(texts.get(path) as Buffer)) parts.delete(path);
    }
    // A formatter keeps meaning. So two texts of which it makes the same mean the same, in whatever language.
    const again = await this.#runner.format(withBytes(own, parts), [...parts.keys()], signal);
    for (const [path, part] of parts) if (again.get(path)?.equals(whole.get(path) as Buffer)) files.set(path, part);
    return files;
  }

  /** What the snapshot has of a file, under its name or the one that it was moved from. Null for a new file. */
  async #oldText(path: string, text: Buffer, own: Overlay): Promise<Buffer | null> {
    const { snapshot } = this.#setup;
    const isReadable = (name: string): boolean => (snapshot.files.get(name)?.size ?? Infinity) <= 2 * LARGEST_BYTES;
    if (snapshot.files.has(path)) return isReadable(path) ? snapshot.read(path) : text;
    for (const [name, file] of own) {
      const old = !file && isReadable(name) && (await snapshot.read(name));
      if (old && isMoved(old, text)) return old;
    }
    return null;
  }

  async #learnCleanness(paths: string[], signal: AbortSignal): Promise<void> {
    const { snapshot } = this.#setup;
    const unknown = paths.filter((path) => snapshot.files.has(path) && !this.#wasClean.has(path));
    const formatted = await this.#runner.format(new Map(), unknown, signal);
    for (const path of unknown)
      this.#wasClean.set(path, formatted.get(path)?.equals(await snapshot.read(path)) ?? false);
  }
}
