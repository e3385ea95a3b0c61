import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Fault } from '../../../shared/fault.ts';
import { formatBytes } from '../../../shared/format.ts';
import { sha256 } from '../../platform/hash.ts';
import { expandHome, type Home } from '../../platform/home.ts';
import { type Description, thinkingIn } from '../backend.ts';
import { fileDigest, fileVersion } from '../file-digest.ts';
import { describeHeader } from '../fit.ts';
import { CATALOGUE, type CatalogueEntry, downloadBytes, type Source } from '../hub/catalogue.ts';

/** How long a refused download stays out of the automatic choice. */
const REFUSAL_MS = 3_600_000;

interface FileFacts
  extends Pick<Description, 'cacheBytesPerToken' | 'trainedContext' | 'parameters' | 'reasons' | 'switchesThinking'> {
  version: string;
  template: string | null;
  digest?: string;
}

interface Notes {
  refusedAt: Record<string, number>;
  files: Record<string, FileFacts>;
}

export function catalogued(model: string): CatalogueEntry | undefined {
  return CATALOGUE.find(({ name }) => name === model);
}

async function readHeader(path: string): Promise<Record<string, unknown>> {
  const { gguf } = await import('@huggingface/gguf');
  const { metadata, tensorInfos } = await gguf(path, { allowLocalFile: true }).catch(() => {
    throw new Fault('bad-model-file', 'user', `${path} is not a GGUF file.`, 'Name a model in GGUF format.');
  });
  const parameters = tensorInfos.reduce((sum, { shape }) => sum + shape.reduce((all, side) => all * side, 1n), 0n);
  return { ...metadata, 'general.parameter_count': parameters };
}

/** The embedded engine's model files, and what is known of each, which takes seconds to read again. */
export class Shelf {
  readonly #home: Home;
  readonly #notesFile: string;
  #notes: Notes | undefined;

  constructor(home: Home) {
    this.#home = home;
    this.#notesFile = join(home.dir, 'models', 'notes.json');
  }

  /** Where a catalogue name or a path leads, whether or not a file is there. */
  pathOf(model: string): string {
    if (catalogued(model)) return join(this.#home.dir, 'models', `${model}.gguf`);
    return resolve(dirname(this.#home.configFile), expandHome(model));
  }

  has(model: string): boolean {
    return existsSync(this.pathOf(model));
  }

  async facts(model: string): Promise<FileFacts> {
    const path = this.pathOf(model);
    if (!this.has(model)) throw this.#missing(model);
    const version = await fileVersion(path);
    const known = this.#read().files[path];
    if (known?.version === version) return known;

    const header = await readHeader(path);
    const template = header['tokenizer.chat_template'] as string | undefined;
    const facts = {
      ...describeHeader(header),
      version,
      template: template ? sha256(template) : null,
      ...thinkingIn(template ?? ''),
    };
    this.#note(({ files }) => Object.assign(files, { [path]: facts }));
    return facts;
  }

  async digest(model: string, signal: AbortSignal): Promise<string> {
    const facts = await this.facts(model);
    if (facts.digest) return facts.digest;
    const digest = await fileDigest(this.pathOf(model), signal);
    this.#note(() => Object.assign(facts, { digest }));
    return digest;
  }

  /** The first that the hub has not refused of late. */
  sourceOf({ sources }: CatalogueEntry): Source | undefined {
    return sources.find(({ repository }) => Date.now() - (this.#read().refusedAt[repository] ?? 0) >= REFUSAL_MS);
  }

  noteRefusal({ repository }: Source): void {
    this.#note(({ refusedAt }) => Object.assign(refusedAt, { [repository]: Date.now() }));
  }

  #missing(model: string): Fault {
    const entry = catalogued(model);
    if (!entry)
      return new Fault(
        'no-model-file',
        'user',
        `There is no model file at ${this.pathOf(model)}.`,
        'Correct the path.',
      );
    const cause = `The model ${model} (${formatBytes(downloadBytes(entry, this.sourceOf(entry)))}) is not downloaded yet.`;
    return new Fault('model-not-downloaded', 'user', cause, `Run \`understudy models download ${model}\`.`);
  }

  #read(): Notes {
    try {
      this.#notes ??= JSON.parse(readFileSync(this.#notesFile, 'utf8')) as Notes;
    } catch {
      this.#notes = { refusedAt: {}, files: {} };
    }
    return this.#notes;
  }

  #note(change: (notes: Notes) => void): void {
    change(this.#read());
    mkdirSync(dirname(this.#notesFile), { recursive: true });
    writeFileSync(`${this.#notesFile}.new`, JSON.stringify(this.#notes));
    renameSync(`${this.#notesFile}.new`, this.#notesFile);
  }
}
