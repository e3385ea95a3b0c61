import { link, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { cached, cachePath } from '../../bin/runtime/cache.js';
import { run, say } from '../../bin/runtime/programs.js';
import { ownOrConda } from '../../scripts/parts/conda-program.ts';
import { answers, freePort, type ServerProcess, startServer } from './server-process.ts';
import { weightsFolder } from './weights.ts';

const MODEL = 'smollm2:135m';

/** The model's chat format, which Ollama does not take from a safetensors folder. */
const CHAT_TEMPLATE = `{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
`;

export interface Ollama extends ServerProcess {
  url: string;
  model: string;
}

/** A real Ollama on a free loopback port, with a home of its own that holds the test model. */
export async function startOllama(env: Record<string, string> = {}): Promise<Ollama> {
  const store = await importedModel();
  await mkdir(cachePath('homes'), { recursive: true });
  const home = await mkdtemp(cachePath('homes', 'ollama-'));
  await linkTree(store, join(home, 'models'));
  const server = await serve(home, env);
  const stop = () => server.stop().then(() => rm(home, { recursive: true, force: true }));
  return { ...server, model: MODEL, stop };
}

/** The test model as a GGUF file, converted by Ollama. It is shared: do not write to it. */
export async function ggufFile(): Promise<string> {
  const store = await importedModel();
  const folder = await cached('smollm2-135m-gguf', async (folder) => {
    const manifest = join(store, 'manifests/registry.ollama.ai/library', ...MODEL.split(':'));
    const { layers } = JSON.parse(await readFile(manifest, 'utf8'));
    const { digest } = layers.find((layer: { mediaType: string }) => layer.mediaType.endsWith('.model'));
    await link(join(store, 'blobs', digest.replace(':', '-')), join(folder, 'smollm2-135m.gguf'));
  });
  return join(folder, 'smollm2-135m.gguf');
}

export function ollamaProgram(): Promise<string> {
  return ownOrConda('ollama', 'ollama=*=cpu*', 'Install it from https://ollama.com/download and run this again.');
}

async function importedModel(): Promise<string> {
  const home = await cached('smollm2-135m-ollama', async (home) => {
    const modelfile = join(home, 'Modelfile');
    const from = `FROM ${await weightsFolder()}`;
    await writeFile(modelfile, `${from}\nTEMPLATE """${CHAT_TEMPLATE}"""\nPARAMETER stop <|im_end|>\n`);
    const server = await serve(home, {});
    say('Importing the test model into Ollama…');
    const env = { ...process.env, HOME: home, USERPROFILE: home, OLLAMA_HOST: server.url };
    await run(await ollamaProgram(), ['create', MODEL, '--file', modelfile], { env }).finally(server.stop);
  });
  return join(home, 'models');
}

async function serve(home: string, env: Record<string, string>): Promise<ServerProcess & { url: string }> {
  const program = await ollamaProgram();
  const url = `http://127.0.0.1:${await freePort()}`;
  const own = { HOME: home, USERPROFILE: home, OLLAMA_HOST: url, OLLAMA_MODELS: join(home, 'models') };
  const server = await startServer(program, ['serve'], {
    env: { ...process.env, ...own, OLLAMA_NO_CLOUD: '1', ...env },
    isReady: () => answers(`${url}/api/version`),
  });
  return { ...server, url };
}

/** Hard links cost nothing, and let a test add or delete models without touching the cache. */
async function linkTree(from: string, to: string): Promise<void> {
  for (const entry of await readdir(from, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const source = join(entry.parentPath, entry.name);
    const target = join(to, relative(from, source));
    await mkdir(dirname(target), { recursive: true });
    await link(source, target);
  }
}
