import { ownOrConda } from '../../scripts/parts/conda-program.ts';
import { ggufFile } from './ollama.ts';
import { answers, freePort, type ServerProcess, startServer } from './server-process.ts';

const MODEL = 'smollm2-135m';

export interface LlamaServer extends ServerProcess {
  url: string;
  model: string;
}

export function llamaServerProgram(): Promise<string> {
  return ownOrConda(
    'llama-server',
    'llama.cpp=*=cpu*',
    'Install llama.cpp with your package manager and run this again.',
  );
}

/** A real llama.cpp server on a free loopback port with the test model loaded. Later arguments win over earlier ones. */
export async function startLlamaServer(args: string[] = []): Promise<LlamaServer> {
  const [program, model] = [await llamaServerProgram(), await ggufFile()];
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const defaults = ['--ctx-size', '4096', '--parallel', '1', '--threads', '1', '--chat-template', 'chatml'];
  const server = await startServer(
    program,
    ['--model', model, '--alias', MODEL, '--host', '127.0.0.1', '--port', String(port), ...defaults, ...args],
    { isReady: () => answers(`${url}/health`) },
  );
  return { ...server, url, model: MODEL };
}
