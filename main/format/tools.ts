// The formatters that Understudy knows by name.
import type { Argv } from '../../shared/task.ts';
import type { Project } from '../sandbox/environment/project.ts';

export interface Tool {
  name: string;
  /** A project has one formatter for each. */
  language: 'python' | 'web' | 'go' | 'rust';
  /** Writes in place, and heeds the project's lists of ignored files. */
  argv: Argv;
  /** A regular expression for the paths of its language. */
  handles: string;
  /** How a script or a workflow calls it, as a regular expression. */
  call: string;
  /** Its ids in `.pre-commit-config.yaml`. */
  hooks: string[];
  /** Whether this folder has settings that only a user of the formatter would write. */
  isSetUp(project: Project, folder: string): Promise<boolean>;
  /** Python's regular expressions for files that it would format if they were named, though the project does not. */
  skips?(project: Project, folder: string): Promise<string[]>;
}

type Table = Record<string, unknown>;

const PRETTIER_SETTINGS = [
  ...['', '.json', '.json5', '.yaml', '.yml', '.toml'].map((ending) => `.prettierrc${ending}`),
  ...['js', 'cjs', 'mjs', 'ts', 'cts', 'mts'].flatMap((ending) => [
    `.prettierrc.${ending}`,
    `prettier.config.${ending}`,
  ]),
];
const RUFF_SETTINGS = ['ruff.toml', '.ruff.toml'];
const BIOME_SETTINGS = ['biome.json', 'biome.jsonc'];
const RUSTFMT_SETTINGS = ['rustfmt.toml', '.rustfmt.toml'];

/** The names of the files that say how code is laid out, and little else. */
export const SETTINGS = new Set([
  ...[PRETTIER_SETTINGS, RUFF_SETTINGS, BIOME_SETTINGS, RUSTFMT_SETTINGS].flat(),
  ...['.editorconfig', '.prettierignore', '.clang-format', '.isort.cfg'],
]);

const at = (folder: string, name: string): string => (folder === '.' ? name : `${folder}/${name}`);

async function pythonTool(project: Project, folder: string, name: string): Promise<Table | undefined> {
  return (await project.data<{ tool: Record<string, Table> }>(at(folder, 'pyproject.toml'))).tool?.[name];
}

async function textOf(project: Project, folder: string, names: string[]): Promise<string> {
  return (await Promise.all(names.map((name) => project.text(at(folder, name))))).join('\n');
}

export const TOOLS: Tool[] = [
  {
    name: 'ruff',
    language: 'python',
    argv: ['ruff', 'format', '--force-exclude', '--no-cache', '{}'],
    handles: '\\.pyi?$',
    call: 'ruff format',
    hooks: ['ruff-format'],
    // Many projects have ruff as a linter only.
    isSetUp: async (project, folder) =>
      (await pythonTool(project, folder, 'ruff'))?.format !== undefined ||
      /^\[format\]|^format\./m.test(await textOf(project, folder, RUFF_SETTINGS)),
  },
  {
    name: 'black',
    language: 'python',
    argv: ['black', '--quiet', '{}'],
    handles: '\\.pyi?$',
    call: 'black',
    hooks: ['black', 'black-jupyter'],
    isSetUp: async (project, folder) => (await pythonTool(project, folder, 'black')) !== undefined,
    async skips(project, folder) {
      const settings = await pythonTool(project, folder, 'black');
      const lists = [settings?.exclude ?? '/(_?build|dist|\\.?venv)/', settings?.['extend-exclude']];
      return lists.filter((list) => typeof list === 'string');
    },
  },
  {
    name: 'prettier',
    language: 'web',
    argv: ['prettier', '--write', '--ignore-unknown', '{}'],
    handles: '\\.([cm]?[jt]sx?|json[c5]?|css|scss|less|html|vue|svelte|astro|mdx?|ya?ml|graphql)$',
    call: 'prettier',
    hooks: ['prettier'],
    isSetUp: async (project, folder) =>
      PRETTIER_SETTINGS.some((name) => project.has(at(folder, name))) ||
      (await project.data<Table>(at(folder, 'package.json'))).prettier !== undefined,
  },
  {
    name: 'biome',
    language: 'web',
    argv: ['biome', 'format', '--write', '--no-errors-on-unmatched', '--files-ignore-unknown=true', '{}'],
    handles: '\\.([cm]?[jt]sx?|jsonc?|css|vue|svelte|astro|graphql)$',
    call: 'biome (?:format|check|ci)',
    hooks: ['biome-format', 'biome-check', 'biome-ci'],
    async isSetUp(project, folder) {
      const text = await textOf(project, folder, BIOME_SETTINGS);
      return text.includes('"formatter"') && !/"formatter"\s*:\s*\{[^{}]*"enabled"\s*:\s*false/.test(text);
    },
  },
  {
    name: 'gofmt',
    language: 'go',
    argv: ['gofmt', '-w', '{}'],
    handles: '\\.go$',
    call: 'gofmt',
    hooks: ['go-fmt'],
    // It is part of the language, and has no settings.
    isSetUp: async (project, folder) => ['go.mod', 'go.work'].some((name) => project.has(at(folder, name))),
    skips: async () => ['/(vendor|testdata)/'],
  },
  {
    name: 'rustfmt',
    language: 'rust',
    // Only cargo knows each crate's edition, and which files belong to a crate at all.
    argv: ['cargo', 'fmt', '--all'],
    handles: '\\.rs$',
    call: 'cargo(?= (?:\\+\\S+ )?fmt\\b)',
    hooks: ['fmt', 'rustfmt', 'cargo-fmt'],
    isSetUp: async (project, folder) => RUSTFMT_SETTINGS.some((name) => project.has(at(folder, name))),
  },
];
