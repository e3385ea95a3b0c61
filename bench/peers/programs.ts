// Each peer as its users run it, with its own prompts and tools. Where a flag spares it a request, it is given.
import { dirname, join } from 'node:path';
import { ownOrConda } from '../../scripts/parts/conda-program.ts';
import { CHECK } from '../../test/support/example.ts';
import { fromNpm } from '../../test/support/npm-program.ts';
import { writeFiles } from '../../test/support/repo.ts';
import type { ScriptedReply } from '../../test/support/scripted-model.ts';
import { fromPyPI } from './install.ts';
import { editedPaths, shellRoute, wholeFileRoute } from './routes.ts';
import { promptFor, type Task } from './tasks.ts';

export const MODEL = 'scripted';
export const CONTEXT = 32768;
const MAX_OUTPUT = 4096;

export interface Peer {
  version: string;
  env: Record<string, string>;
  command(task: Task): string[];
  route(task: Task): ScriptedReply[];
}

/** Each installs its peer and points it, from an empty home folder, at an OpenAI-style endpoint. */
export const PEERS: Record<string, (home: string, url: string) => Promise<Peer>> = {
  async pi(home, baseUrl) {
    const [name, version] = ['@earendil-works/pi-coding-agent', '1.11.0'];
    const program = join(await fromNpm(name, version), name, 'dist/bundle/cli.js');
    const models = [{ id: MODEL, contextWindow: CONTEXT, maxTokens: MAX_OUTPUT }];
    const local = { baseUrl, api: 'openai-completions', apiKey: 'none', models };
    writeFiles(home, { '.pi/agent/models.json': JSON.stringify({ providers: { local } }) });
    const flags = `--print --mode json --no-session --provider local --model ${MODEL}`.split(' ');
    return {
      version,
      env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
      command: (task) => [process.execPath, program, ...flags, promptFor(task)],
      route: (task) => shellRoute(task, 'bash'),
    };
  },

  async aider(home, url) {
    const version = '0.86.2';
    const program = join(await fromPyPI('aider-chat', version), 'aider');
    // With the model described here, aider does not fetch its price list.
    const facts = {
      max_input_tokens: CONTEXT,
      max_output_tokens: MAX_OUTPUT,
      litellm_provider: 'openai',
      mode: 'chat',
    };
    writeFiles(home, { '.aider.model.metadata.json': JSON.stringify({ [`openai/${MODEL}`]: facts }) });
    const flags = [
      `--model openai/${MODEL} --openai-api-base ${url} --openai-api-key none --yes-always --auto-test`,
      '--no-auto-commits --no-dirty-commits --no-gitignore --no-pretty --no-show-model-warnings',
      '--no-check-update --no-show-release-notes --no-analytics --no-detect-urls',
    ].flatMap((line) => line.split(' '));
    return {
      version,
      env: { LITELLM_LOCAL_MODEL_COST_MAP: 'True' },
      // It is told which files to edit, and runs the check itself. Whole files are its form for a model it does not know.
      command: (task) => [program, ...flags, '--test-cmd', CHECK, '--message', task.objective, ...editedPaths(task)],
      route: wholeFileRoute,
    };
  },

  async opencode(_home, baseURL) {
    const [name, version] = [`opencode-${process.platform}-${process.arch}`, '1.19.5'];
    const program = join(await fromNpm(name, version), name, 'bin/opencode');
    const ripgrep = await ownOrConda('rg', 'ripgrep', 'Install ripgrep.');
    const models = { [MODEL]: { limit: { context: CONTEXT, output: MAX_OUTPUT } } };
    const local = { npm: '@ai-sdk/openai-compatible', options: { baseURL }, models };
    const off = ['MODELS_FETCH', 'AUTOUPDATE', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'CLAUDE_CODE'];
    const flags = `run --pure --title fix --format json --model local/${MODEL}`.split(' ');
    return {
      version,
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ share: 'disabled', permission: 'allow', provider: { local } }),
        ...Object.fromEntries(off.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1'])),
        PATH: `${process.env.PATH}:${dirname(ripgrep)}`,
      },
      command: (task) => [program, ...flags, promptFor(task)],
      route: (task) => shellRoute(task, 'bash', { description: 'Run' }),
    };
  },

  async openhands(home, url) {
    const version = '1.16.0';
    const program = join(await fromPyPI('openhands', version), 'openhands');
    return {
      version,
      env: {
        LLM_MODEL: `openai/${MODEL}`,
        LLM_BASE_URL: url,
        LLM_API_KEY: 'none',
        LITELLM_LOCAL_MODEL_COST_MAP: 'True',
        OPENHANDS_SUPPRESS_BANNER: '1',
        TMUX_TMPDIR: home,
        // It has no switch for cloning its public skills, which would only lengthen its prompt.
        GIT_ALLOW_PROTOCOL: 'file',
      },
      command: (task) => [program, '--headless', '--json', '--override-with-envs', '--task', promptFor(task)],
      route: (task) => shellRoute(task, 'terminal', { security_risk: 'LOW' }),
    };
  },
};
