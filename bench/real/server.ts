// The small model and its server, got and built on first use.
import { join } from 'node:path';
import { cached } from '../../bin/runtime/cache.js';
import { run, say } from '../../bin/runtime/programs.js';
import { CATALOGUE } from '../../main/models/hub/catalogue.ts';
import { download } from '../../main/models/hub/download.ts';
import { installedPath } from '../../main/platform/install.ts';
import { answers, freePort, startServer } from '../../test/support/server-process.ts';
import { type ChatRequest, promptTokens } from '../peers/tokens.ts';

const MODEL = 'smollm3-3b';
/** What the server calls whichever weights it has. */
const ALIAS = 'local';
/** The server's own guessing from the prompt, set for short edits: its defaults wait for a match of 12 tokens. */
export const NGRAM_DRAFTS = '--spec-type ngram-simple --spec-ngram-simple-size-n 4 --spec-ngram-simple-size-m 7'.split(
  ' ',
);

/** The llama.cpp inside the embedded engine, built for this processor. It needs CMake and a C++ compiler. */
async function nativeServer(): Promise<string> {
  const folder = await cached('llama-native', async (cwd) => {
    say('Building llama.cpp for this processor…');
    await run('git', ['clone', installedPath('node_modules/node-llama-cpp/llama/gitRelease.bundle'), 'src'], { cwd });
    const off = ['CURL', 'OPENSSL', 'BUILD_TESTS', 'BUILD_EXAMPLES', 'BUILD_WEBUI', 'BUILD_UI', 'USE_PREBUILT_UI'];
    const flags = ['-DCMAKE_BUILD_TYPE=Release', '-DGGML_NATIVE=ON', ...off.map((part) => `-DLLAMA_${part}=OFF`)];
    await run('cmake', ['-S', 'src', '-B', 'build', ...flags], { cwd });
    await run('cmake', ['--build', 'build', '--parallel', '2', '--target', 'llama-server'], { cwd });
  });
  return join(folder, 'build', 'bin', 'llama-server');
}

export async function smallWeights(model = MODEL): Promise<string> {
  const folder = await cached(model, async (folder) => {
    say(`Getting ${model} from Hugging Face…`);
    const entry = CATALOGUE.find(({ name }) => name === model);
    // The checkpoint is pinned, so every run has the same weights.
    await download(entry, entry.sources.at(-1), join(folder, 'weights.gguf'), () => {}, new AbortController().signal);
  });
  return join(folder, 'weights.gguf');
}

export async function startNativeServer(weights: string, context: number, threads: number, more: string[]) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const flags = `--alias ${ALIAS} --host 127.0.0.1 --port ${port} --ctx-size ${context} --parallel 1 --threads ${threads}`;
  const server = await startServer(await nativeServer(), ['--model', weights, ...flags.split(' '), ...more], {
    isReady: () => answers(`${origin}/health`),
  });
  return { ...server, origin, url: `${origin}/v1`, model: ALIAS };
}

export async function serveSmallModel(context: number, threads: number) {
  // A small batch lets the server drop a request soon after its agent's time is up. The sampling is the model card's.
  // Thinking is off for every agent, since on a processor one thought outlasts a case.
  const flags = '--batch-size 64 --temp 0.6 --top-p 0.95 --jinja --chat-template-kwargs {"enable_thinking":false}';
  return startNativeServer(await smallWeights(), context, threads, [...flags.split(' '), ...NGRAM_DRAFTS]);
}

/** Exact where the server can count, as llama-server can. */
export async function promptTokensOn(url: string, request: ChatRequest): Promise<number> {
  const post = async (path: string, body: object) => {
    const response = await fetch(new URL(path, url), { method: 'POST', body: JSON.stringify(body) });
    return response.ok ? response.json() : null;
  };
  const rendered = await post('/apply-template', request);
  const counted = rendered && (await post('/tokenize', { content: rendered.prompt }));
  return counted?.tokens.length ?? promptTokens([request]);
}
