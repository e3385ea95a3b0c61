import { Fault } from '../../shared/fault.ts';
import type { Home } from '../platform/home.ts';
import { admit } from './admission.ts';
import { UNDESCRIBED } from './backend.ts';
import type { Models } from './model.ts';
import { checkSettings, withDefaults } from './profile.ts';
import { checkedUrl } from './servers/endpoint.ts';
import { llamaServer } from './servers/llama-server.ts';
import { ollama } from './servers/ollama.ts';
import { openai } from './servers/openai.ts';

export function createModels(_home: Home): Models {
  const backends = { ollama, openai, 'llama.cpp': llamaServer, strata: openai, embedded: ollama };
  return {
    list: async () => [],
    async resolve(config, name) {
      const chosen = name ?? Object.keys(config.models)[0] ?? '';
      const settings = config.models[chosen];
      if (!settings)
        throw new Fault('unknown-model', 'user', `There is no profile named "${chosen}".`, 'Add it to config.toml.');
      const named = { ...settings, name: chosen };
      const profile = { ...named, url: checkedUrl(named, 'http://127.0.0.1:11434') };
      const backend = backends[profile.backend];
      checkSettings(profile, backend);
      return withDefaults(
        profile,
        backend,
        await backend.describe(profile, AbortSignal.timeout(1500)).catch(() => UNDESCRIBED),
      );
    },
    download: async () => {},
    open: (profile) => admit(profile, backends[profile.backend]),
    makeRoom: async () => null,
    unload: async () => {},
    survey: async () => [],
  };
}
