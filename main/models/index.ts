import type { Config } from '../../shared/config.ts';
import { Fault } from '../../shared/fault.ts';
import { formatBytes } from '../../shared/format.ts';
import type { Finding, Sample } from '../../shared/machine.ts';
import type { Profile } from '../../shared/models.ts';
import type { Home } from '../platform/home.ts';
import { admit } from './admission.ts';
import { type Backends, Directory } from './directory.ts';
import { Embedded } from './embedded/backend.ts';
import { catalogued, Shelf } from './embedded/shelf.ts';
import type { Memory } from './fit.ts';
import type { Models } from './model.ts';
import { llamaServer } from './servers/llama-server.ts';
import { ollama } from './servers/ollama.ts';
import { openai } from './servers/openai.ts';

const ANSWER_MS = 5000;

/** Weights may lie in RAM, in a card's memory, or in both. */
function memoryOf({ ram_total_bytes, ram_available_bytes, vram_total_bytes, vram_used_bytes }: Sample): Memory {
  const vram = vram_total_bytes ?? 0;
  return { totalBytes: ram_total_bytes + vram, availableBytes: ram_available_bytes + vram - (vram_used_bytes ?? vram) };
}

async function survey(directory: Directory, config: Config): Promise<Finding[]> {
  const models = await directory.list(config);
  const inUse = models.filter(
    ({ source, automatic, name }) => source === 'configured' || automatic || name === config.default_model,
  );
  if (inUse.length === 0) await directory.resolve(config, null);
  return inUse.map(({ name, backend, state, size_bytes, note, automatic }): Finding => {
    if (state === 'unreachable') {
      const isDefault = config.default_model === undefined ? automatic : name === config.default_model;
      return { topic: 'model', state: isDefault ? 'missing' : 'note', message: `${name}: ${note}`, remedy: null };
    }
    if (state !== 'not-downloaded')
      return { topic: 'model', state: 'ok', message: `${name} is ${state} (${backend}).`, remedy: null };
    const message = `No model is ready. ${name} (${formatBytes(size_bytes)}) fits this machine.`;
    return {
      topic: 'model',
      state: 'note',
      message,
      remedy: `The first job offers to download it; so does \`understudy models download ${name}\`.`,
    };
  });
}

export function createModels(home: Home, sample: () => Promise<Sample>): Models {
  const shelf = new Shelf(home);
  const embedded = new Embedded(shelf);
  const backends: Backends = { ollama, openai, 'llama.cpp': llamaServer, strata: openai, embedded };
  const directory = new Directory(backends, shelf, async () => memoryOf(await sample()));
  /** Models that a server on this machine loaded because we asked for them. */
  const loadedForUs = new Map<string, Profile>();
  const isLoaded = (profile: Profile): Promise<boolean | null> =>
    backends[profile.backend].describe(profile, AbortSignal.timeout(ANSWER_MS)).then(
      ({ loaded }) => loaded,
      () => null,
    );

  return {
    list: (config) => directory.list(config),
    resolve: (...request) => directory.resolve(...request),
    survey: (config) => survey(directory, config),
    open: (profile) => admit(profile, backends[profile.backend]),
    unload: () => embedded.unload(),

    async download(name, onProgress, signal) {
      const entry = catalogued(name);
      if (!entry)
        throw new Fault('unknown-model', 'user', `"${name}" is not in the catalogue.`, '`understudy models` lists it.');
      if (shelf.has(name)) return;
      const { obtain } = await import('./hub/obtain.ts');
      await obtain(entry, shelf, onProgress, signal);
    },

    async makeRoom(profile) {
      if (profile.remote || profile.share_memory) return null;
      await embedded.makeRoom(profile);
      if ((await isLoaded(profile)) !== false) return null;
      for (const [key, other] of loadedForUs) {
        if (await isLoaded(other)) return other.model;
        loadedForUs.delete(key);
      }
      // Only Ollama is known to let a model go by itself; waiting on another server could be waiting for ever.
      if (profile.backend === 'ollama') loadedForUs.set(`${profile.url} ${profile.model}`, profile);
      return null;
    },
  };
}
