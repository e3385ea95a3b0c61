// Each peer as its users run it, with its own prompts and tools. Where a flag spares it a request, it is given.
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { ownOrConda } from '../../scripts/parts/conda-program.ts';
import { fromNpm } from '../../test/support/npm-program.ts';
import { writeFiles } from '../../test/support/repo.ts';
import type { ScriptedReply } from '../../test/support/scripted-model.ts';
import { fromPyPI } from './install.ts';
import { shellRoute, wholeFileRoute } from './routes.ts';
import type { Task } from './tasks.ts';

// A version manager's shim can take longer than the tests, so every agent gets the interpreter behind it.
export const PYTHON = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
process.env.PATH = `${dirname(PYTHON)}:${process.env.PATH}`;

/** An OpenAI-style server, and what an agent is told of its model. */
export interface Endpoint {
  url: string;
  model: string;
  context: number;
  maxOutput: number;
}

/** A task as its user words it: in one `prompt`, or in parts for an agent that has options for them. */
export interface Request {
  prompt: string;
  objective: string;
  check: string;
  write: string[];
}

interface Peer {
  version: string;
  /** The folders that it runs from. */
  installed: string[];
  env: Record<string, string>;
  command(request: Request): string[];
  route(task: Task): ScriptedReply[];
}

/** Each installs its peer and points it, from an empty home folder, at the endpoint. */
export const PEERS: Record<string, (home: string, endpoint: Endpoint) => Promise<Peer>> = {
  async pi(home, { url: baseUrl, model, context, maxOutput }) {
    const [name, version] = ['@earendil-works/pi-coding-agent', '1.11.0'];
    const modules = await fromNpm(name, version);
    const program = join(modules, name, 'dist/bundle/cli.js');
    const models = [{ id: model, contextWindow: context, maxTokens: maxOutput }];
    const local = { baseUrl, api: 'openai-completions', apiKey: 'none', models };
    writeFiles(home, { '.pi/agent/models.json': JSON.stringify({ providers: { local } }) });
    const flags = `--print --mode json --no-session --provider local --model ${model}`.split(' ');
    return {
      version,
      installed: [modules],
      env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
      command: ({ prompt }) => [process.execPath, program, ...flags, prompt],
      route: (task) => shellRoute(task, 'bash'),
    };
  },

  async aider(home, { url, model, context, maxOutput }) {
    const version = '0.86.2';
    const installed = await fromPyPI('aider-chat', version);
    const program = join(installed[0], 'bin/aider');
    // With the model described here, aider does not fetch its price list.
    const facts = {
      max_input_tokens: context,
      max_output_tokens: maxOutput,
      litellm_provider: 'openai',
      mode: 'chat',
    };
    writeFiles(home, { '.aider.model.metadata.json': JSON.stringify({ [`openai/${model}`]: facts }) });
    const flags = [
      `--model openai/${model} --openai-api-base ${url} --openai-api-key none --yes-always --auto-test`,
      '--no-auto-commits --no-dirty-commits --no-gitignore --no-pretty --no-show-model-warnings',
      '--no-check-update --no-show-release-notes --no-analytics --no-detect-urls',
    ].flatMap((line) => line.split(' '));
    return {
      version,
      installed,
      env: { LITELLM_LOCAL_MODEL_COST_MAP: 'True' },
      // It is told which files to edit, and runs the check itself. Whole files are its form for a model it does not know.
      command: ({ objective, check, write }) => [
        program,
        ...flags,
        '--test-cmd',
        check,
        '--message',
        objective,
        ...write,
      ],
      route: wholeFileRoute,
    };
  },

  async opencode(_home, { url: baseURL, model, context, maxOutput }) {
    const [name, version] = [`opencode-${process.platform}-${process.arch}`, '1.19.5'];
    const modules = await fromNpm(name, version);
    const program = join(modules, name, 'bin/opencode');
    const ripgrep = await ownOrConda('rg', 'ripgrep', 'Install ripgrep.');
    const models = { [model]: { limit: { context: context, output: maxOutput } } };
    const local = { npm: '@ai-sdk/openai-compatible', options: { baseURL }, models };
    const off = ['MODELS_FETCH', 'AUTOUPDATE', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'CLAUDE_CODE'];
    const flags = `run --pure --title fix --format json --model local/${model}`.split(' ');
    return {
      version,
      installed: [modules, join(ripgrep, '../..')],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ share: 'disabled', permission: 'allow', provider: { local } }),
        ...Object.fromEntries(off.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1'])),
        PATH: `${process.env.PATH}:${dirname(ripgrep)}`,
      },
      command: ({ prompt }) => [program, ...flags, prompt],
      route: (task) => shellRoute(task, 'bash', { description: 'Run' }),
    };
  },

  async openhands(home, { url, model }) {
    const version = '1.16.0';
    const installed = await fromPyPI('openhands', version);
    const program = join(installed[0], 'bin/openhands');
    return {
      version,
      installed,
      env: {
        LLM_MODEL: `openai/${model}`,
        LLM_BASE_URL: url,
        LLM_API_KEY: 'none',
        LITELLM_LOCAL_MODEL_COST_MAP: 'True',
        OPENHANDS_SUPPRESS_BANNER: '1',
        TMUX_TMPDIR: home,
        // It has no switch for cloning its public skills, which would only lengthen its prompt.
        GIT_ALLOW_PROTOCOL: 'file',
      },
      command: ({ prompt }) => [program, '--headless', '--json', '--override-with-envs', '--task', prompt],
      route: (task) => shellRoute(task, 'terminal', { security_risk: 'LOW' }),
    };
  },
};
