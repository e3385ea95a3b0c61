// The linters and type checkers that a project is set up for, and how to run each without its changing a file.
import { posix } from 'node:path';
import type { Chore } from '../../../shared/batches.ts';
import type { Argv } from '../../../shared/task.ts';
import { usesIn } from '../../format/uses.ts';
import type { Project } from '../../sandbox/environment/project.ts';

export interface Linter {
  name: string;
  kind: Exclude<Chore['kind'], 'test'>;
  /** How a script or a workflow calls it, as a regular expression. */
  call: string;
  /** Its ids in `.pre-commit-config.yaml`. */
  hooks: string[];
  /** The names of files that show that the project uses it, each with what it must hold. */
  settings: [name: RegExp, text?: RegExp][];
  argv: Argv;
  /** What it is pointed at unless the project names something. Unset: the project's own words are not passed on. */
  whole?: string;
}

const INI = /^(setup\.cfg|tox\.ini)$/;
const PYPROJECT = /^pyproject\.toml$/;

const LINTERS: Linter[] = [
  {
    name: 'ruff',
    kind: 'lint',
    call: 'ruff check',
    hooks: ['ruff', 'ruff-check'],
    settings: [[/^\.?ruff\.toml$/], [PYPROJECT, /^\[tool\.ruff/m]],
    argv: ['ruff', 'check', '--no-fix', '--no-cache', '--output-format=concise'],
    whole: '.',
  },
  {
    name: 'flake8',
    kind: 'lint',
    call: 'flake8',
    hooks: ['flake8'],
    settings: [[/^\.flake8$/], [INI, /^\[flake8\]/m]],
    argv: ['flake8'],
    whole: '.',
  },
  {
    name: 'mypy',
    kind: 'types',
    call: 'mypy',
    hooks: ['mypy'],
    settings: [[/^\.?mypy\.ini$/], [PYPROJECT, /^\[tool\.mypy\]/m], [INI, /^\[mypy\]/m]],
    argv: ['mypy', '--no-pretty', '--cache-dir=/dev/null'],
    whole: '.',
  },
  {
    name: 'eslint',
    kind: 'lint',
    call: 'eslint',
    hooks: ['eslint'],
    settings: [[/^(eslint\.config\.\w+|\.eslintrc(\.\w+)?)$/]],
    argv: ['eslint'],
    whole: '.',
  },
  {
    name: 'biome',
    kind: 'lint',
    call: 'biome (?:lint|check|ci)',
    hooks: ['biome-lint', 'biome-check', 'biome-ci'],
    settings: [[/^biome\.jsonc?$/]],
    argv: ['biome', 'lint', '--max-diagnostics=none', '--diagnostic-level=error'],
  },
  {
    name: 'tsc',
    kind: 'types',
    call: 'tsc',
    hooks: [],
    settings: [[/^tsconfig\.json$/]],
    argv: ['tsc', '--noEmit', '--pretty', 'false'],
  },
  {
    name: 'go vet',
    kind: 'lint',
    call: 'go vet',
    hooks: ['go-vet'],
    settings: [[/^go\.mod$/]],
    argv: ['go', 'vet', './...'],
  },
  {
    name: 'clippy',
    kind: 'lint',
    call: 'cargo clippy',
    hooks: ['clippy'],
    settings: [[/^\.?clippy\.toml$/], [/^Cargo\.toml$/, /^\[(workspace\.)?lints\.clippy\]/m]],
    argv: ['cargo', 'clippy', '--all-targets', '--', '-D', 'warnings'],
  },
];

/** Options that write, watch, hide the status or change the form of the output. */
const UNWANTED =
  /(?<!\S)(?:--(?:output-format|format|cache-location)[ =]\S+|--(?:fix|unsafe|diff|exit-|watch|cache|show-|pretty|statistics|count)\S*)/g;

/** The project's own arguments, unless they need a shell or `make` to be understood. */
function argumentsOf({ whole }: Linter, words: string[]): string[] {
  if (whole === undefined) return [];
  const own = words.some((word) => /[$`]|\{(\{|posargs|\[)/.test(word)) ? '' : words.join(' ').replace(UNWANTED, '');
  const kept = own.split(' ').filter(Boolean);
  return kept.some((word) => !word.startsWith('-')) ? kept : [...kept, whole];
}

async function isSetUp({ settings }: Linter, project: Project, names: string[]): Promise<boolean> {
  for (const [name, text] of settings) {
    for (const found of names.filter((each) => name.test(each)))
      if (!text || text.test(await project.text(project.here(found)))) return true;
  }
  return false;
}

/** The linters among these commands. */
export function lintersIn(commands: Argv[]): Linter[] {
  const lines = commands.map((argv) => argv.join(' ').replace(/^python[\d.]* -m /, ''));
  return LINTERS.filter(({ call }) => lines.some((line) => new RegExp(`^${call}( |$)`).test(line)));
}

/** Those that the project's folder has settings for, or that its scripts, workflows or hooks run. */
export async function lintersOf(project: Project): Promise<{ linter: Linter; argv: Argv }[]> {
  const folder = project.here('.');
  const names = [...project.snapshot.files.keys()].flatMap((path) =>
    posix.dirname(path) === folder ? posix.basename(path) : [],
  );
  const usesOf = await usesIn(project, folder);
  const found = LINTERS.map(async (linter) => {
    const use = usesOf(linter).at(-1);
    if (!use && !(await isSetUp(linter, project, names))) return [];
    return { linter, argv: [...linter.argv, ...argumentsOf(linter, use?.words ?? [])] };
  });
  return (await Promise.all(found)).flat();
}
