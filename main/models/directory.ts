import type { Config } from '../../shared/config.ts';
import { Fault, reasonOf } from '../../shared/fault.ts';
import {
  type ModelInfo,
  type NamedSettings,
  type Profile,
  type ProfileSettings,
  profileSchema,
} from '../../shared/models.ts';
import { nearest } from '../platform/nearest.ts';
import { type Backend, type Description, UNDESCRIBED } from './backend.ts';
import { Busy, type Patience, patiently } from './busy.ts';
import { chooseAutomatically } from './choice.ts';
import { catalogued, type Shelf } from './embedded/shelf.ts';
import { fitOf, type Memory, memoryNeeded } from './fit.ts';
import { CATALOGUE, downloadBytes } from './hub/catalogue.ts';
import { badProfile, checkSettings, withDefaults } from './profile.ts';
import { discover, USUAL_URLS } from './servers/discovery.ts';
import { checkedUrl } from './servers/endpoint.ts';

const DESCRIBE_MS = 3000;
/** How long a submission waits for a busy server. Its caller has no job to watch yet, and may have a time limit. */
const BUSY_MS = 30_000;

export type Backends = Record<ProfileSettings['backend'], Backend>;

/** A catalogue's model comes with settings of its own. A budget for thinking asks for thinking. */
function named(name: string, settings: ProfileSettings): NamedSettings {
  const own = settings.backend === 'embedded' ? catalogued(settings.model)?.settings : undefined;
  return { ...own, ...(settings.reasoning_budget && { reasoning_effort: undefined }), ...settings, name };
}

function embedded(model: string): NamedSettings {
  return named(model, profileSchema.parse({ backend: 'embedded', model }));
}

function configured({ models }: Config): NamedSettings[] {
  return Object.entries(models).map(([name, settings]) => named(name, settings));
}

/** Every model that can be named: configured, found on a running server, or in the catalogue. */
export class Directory {
  readonly #backends: Backends;
  readonly #shelf: Shelf;
  readonly #memory: () => Promise<Memory>;

  constructor(backends: Backends, shelf: Shelf, memory: () => Promise<Memory>) {
    this.#backends = backends;
    this.#shelf = shelf;
    this.#memory = memory;
  }

  async list(config: Config): Promise<ModelInfo[]> {
    return this.#list(config, (await discover()).models);
  }

  async #list(config: Config, found: NamedSettings[]): Promise<ModelInfo[]> {
    const [own, memory] = [configured(config), await this.#memory()];
    const isNew = ({ name }: NamedSettings): boolean => !Object.hasOwn(config.models, name);
    const models = await Promise.all([
      ...own.map((settings) => this.#info(settings, 'configured', memory)),
      ...found.filter(isNew).map((settings) => this.#info(settings, 'found', memory)),
      ...CATALOGUE.map(({ name }) => embedded(name))
        .filter(isNew)
        .map((settings) => this.#info(settings, 'catalogue', memory)),
    ]);
    const distinct = models.filter((model, index) => models.findIndex(({ name }) => name === model.name) === index);
    const automatic = chooseAutomatically(distinct, this.#shelf);
    return distinct.map((model) => ({ ...model, automatic: model === automatic }));
  }

  /** `executor` replaces the profile's own. */
  async resolve(
    config: Config,
    given: string | null,
    executor?: Profile['executor'],
    onPause?: Patience['onPause'],
  ): Promise<Profile> {
    const patience = { limitMs: BUSY_MS, onPause };
    const chosen = await patiently(
      async () => this.#find(config, given ?? configured(config)[0]?.name ?? (await this.#automatic(config))),
      patience,
    );
    const settings = this.#checked({ ...chosen, ...(executor && { executor }) });
    // A server that is down or busy may be free by the time the job runs, but a file that is missing will not appear.
    const description = await patiently(() => this.#describe(settings), patience).catch((error: unknown) => {
      if (settings.backend === 'embedded') throw error;
      return UNDESCRIBED;
    });
    return withDefaults(settings, this.#backends[settings.backend], description);
  }

  /** A server that is still loading is not passed over for a lesser choice. */
  async #automatic(config: Config): Promise<string> {
    const { models, loading } = await discover();
    const choice = (await this.#list(config, models)).find(({ automatic }) => automatic);
    if (loading && choice?.source !== 'found') throw loading;
    if (choice) return choice.name;
    const cause = 'There is no model: no server runs here, and none could be downloaded that fits this machine.';
    throw new Fault(
      'no-model',
      'user',
      cause,
      'Start Ollama or llama.cpp with a model, or name a GGUF file with --model.',
    );
  }

  async #find(config: Config, name: string): Promise<NamedSettings> {
    const own = configured(config).find((settings) => settings.name === name);
    if (own) return own;
    const { models: found, loading } = await discover();
    const served = found.find((settings) => [name, `${name}:latest`].includes(settings.name));
    if (served) return served;
    if (catalogued(name) || /\.gguf$/i.test(name)) return embedded(name);
    if (loading) throw loading;
    const guess = nearest(
      name,
      [...configured(config), ...found, ...CATALOGUE].map((known) => known.name),
    );
    const remedy = guess ? `Did you mean "${guess}"?` : '`understudy models` lists them.';
    throw new Fault('unknown-model', 'user', `There is no model named "${name}".`, remedy);
  }

  #checked(settings: NamedSettings): NamedSettings {
    const { backend } = settings;
    checkSettings(settings, this.#backends[backend]);
    if (backend === 'embedded') return { ...settings, remote: false };
    if (backend === 'strata' && !settings.url) throw badProfile(settings, 'has no url', "Give Strata's address.");
    return { ...settings, url: checkedUrl(settings, USUAL_URLS[backend === 'strata' ? 'openai' : backend]) };
  }

  #describe(settings: NamedSettings): Promise<Description> {
    return this.#backends[settings.backend].describe(settings, AbortSignal.timeout(DESCRIBE_MS));
  }

  async #info(settings: NamedSettings, source: ModelInfo['source'], memory: Memory): Promise<ModelInfo> {
    const { name, backend, model, remote } = settings;
    const entry = backend === 'embedded' ? catalogued(model) : undefined;
    let description = { ...UNDESCRIBED, sizeBytes: entry?.sizeBytes ?? null };
    let state: ModelInfo['state'] = 'not-downloaded';
    let note = entry?.note ?? null;
    let toDownload: number | undefined;
    if (entry && !this.#shelf.has(model)) {
      const origin = this.#shelf.sourceOf(entry);
      toDownload = downloadBytes(entry, origin);
      if (!origin) note = 'Hugging Face refused this download.';
    } else {
      try {
        description = await this.#describe(this.#checked(settings));
        state = description.loaded ? 'loaded' : 'ready';
      } catch (error) {
        const { message, remedy } = reasonOf(error);
        [state, note] = error instanceof Busy ? ['ready', message] : ['unreachable', `${message} ${remedy}`];
      }
    }
    const memory_bytes = memoryNeeded(description, withDefaults(settings, this.#backends[backend], description));
    const fit = remote ? null : state === 'loaded' ? 'fits' : fitOf(memory_bytes, memory);
    return {
      name,
      backend,
      model,
      source,
      state,
      size_bytes: toDownload ?? description.sizeBytes,
      memory_bytes,
      fit,
      automatic: false,
      note,
    };
  }
}
