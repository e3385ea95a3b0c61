// The real coding agents, run for a test's user: no account, no telemetry, no updates, and only a scripted endpoint.
import { run } from '../../bin/runtime/programs.js';
import { claudeProgram, codexProgram } from './npm-program.ts';
import { writeFiles } from './repo.ts';

type Env = Record<string, string>;

export interface RealAgent {
  name: 'codex' | 'claude';
  /** Writes the settings that its user had before Understudy came along. */
  prepare(env: Env, url: string): void;
  /** Runs one prompt to its end, and returns the last message. */
  run(env: Env, url: string, cwd: string, prompt: string): Promise<string>;
}

/** Nothing else of this machine's environment reaches an agent. What would leave loopback goes to the endpoint. */
function environment({ PATH, HOME, CODEX_HOME, CLAUDE_CONFIG_DIR }: Env, url: string) {
  return { PATH, HOME, CODEX_HOME, CLAUDE_CONFIG_DIR, HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '127.0.0.1' };
}

function codex(model: string, features = ''): RealAgent {
  return {
    name: 'codex',
    prepare: (env, url) =>
      writeFiles(env.CODEX_HOME, {
        'config.toml': `model = "${model}"
model_provider = "scripted"
check_for_update_on_startup = false
# On a busy machine no server starts within the one second that Codex otherwise waits.
mcp_optional_startup_grace_ms = 0
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, shell_snapshot = false${features} }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
`,
      }),
    async run(env, url, cwd, prompt) {
      const [program, ...args] = await codexProgram();
      return run(program, [...args, 'exec', prompt], { cwd, env: environment(env, url) });
    },
  };
}

const claude: RealAgent = {
  name: 'claude',
  prepare() {},
  async run(env, url, cwd, prompt) {
    const [program] = await claudeProgram();
    return run(program, ['-p', prompt, '--allowedTools', 'mcp__understudy'], {
      cwd,
      env: {
        ...environment(env, url),
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'none',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        // On with Anthropic's own endpoint, and off with any other unless asked for.
        ENABLE_TOOL_SEARCH: 'true',
      },
    });
  },
};

export const REAL_AGENTS = {
  Codex: codex('scripted'),
  // Codex turns code mode on for the models that it knows.
  'Codex in code mode': codex('gpt-6.2-sol'),
  // This setting overrules the registration's wish for plain tools.
  'Codex in strict code mode': codex('gpt-6.2-sol', ', code_mode_only_strict_3p_tools = true'),
  'Claude Code': claude,
};
