// A repository's own Node packages, and which of them must be built before another can import them.
import { posix } from 'node:path';
import type { Argv } from '../../../shared/task.ts';
import type { Project } from './project.ts';

type Dependencies = Record<string, string>;
export interface Package {
  name: string;
  packageManager: string;
  scripts: Record<string, string>;
  bin: string | Record<string, string>;
  main: string;
  exports: unknown;
  workspaces: unknown;
  dependencies: Dependencies;
  devDependencies: Dependencies;
}
/** By folder. */
export type Packages = Map<string, Partial<Package>>;

const BUILDS = /\b(build|turbo|nx|lerna|tsc -b)\b/;
const RUNNER_SETTINGS = /(^|\/)(vitest|vite|jest)\.(\w+\.)?config\.\w+$/;
const MAPS_TO_SOURCE = /alias|moduleNameMapper|tsconfigPaths/;

export function dependenciesOf(manifest: Partial<Package>): Dependencies {
  return { ...manifest.dependencies, ...manifest.devDependencies };
}

export async function packagesOf(project: Project): Promise<Packages> {
  const packages: Packages = new Map();
  for (const path of project.matching(/(^|\/)package\.json$/))
    packages.set(posix.dirname(path), await project.data(path));
  return packages;
}

function targetsOf(entry: unknown): string[] {
  return typeof entry === 'string' ? [entry] : Object.values(entry ?? {}).flatMap(targetsOf);
}

/** Whether all the code that a package offers comes from its build. */
function isUnbuilt(project: Project, dir: string, manifest: Partial<Package>): boolean {
  const entries = targetsOf(manifest.exports ?? manifest.main).filter((path) => !/\.json$|\*/.test(path));
  const exists = (path: string): boolean =>
    ['', '.js', '/index.js'].some((ending) => project.has(posix.join(dir, path + ending)));
  return !!manifest.scripts?.build && entries.length > 0 && !entries.some(exists);
}

/** The builds of the workspace packages that the checked ones import, in order. None if the checks see to that. */
export async function siblingBuilds(project: Project, checks: Argv[]): Promise<Argv[]> {
  const packages = await packagesOf(project);
  const home = project.folders.find((dir) => packages.has(dir));
  const isWorkspace =
    project.nearest(['pnpm-workspace.yaml']) || project.folders.some((dir) => packages.get(dir)?.workspaces);
  if (!home || !isWorkspace) return [];
  const { scripts = {} } = packages.get(home) ?? {};
  const commands = checks.flat().flatMap((word) => [word, scripts[`pre${word}`], scripts[word]]);
  const settings = project.matching(RUNNER_SETTINGS).filter((path) => project.folders.includes(posix.dirname(path)));
  if (BUILDS.test(commands.join(' ')) || MAPS_TO_SOURCE.test(Object.values(await project.texts(settings)).join()))
    return [];

  const byName = new Map([...packages].map(([dir, { name }]) => [name, dir]));
  const [seen, needed] = [new Set<string>(), new Set<string>()];
  const visit = (dir: string): void => {
    if (seen.has(dir)) return;
    seen.add(dir);
    for (const sibling of Object.keys(dependenciesOf(packages.get(dir) ?? {})).flatMap(
      (name) => byName.get(name) ?? [],
    )) {
      visit(sibling);
      needed.add(sibling);
    }
  };
  for (const [dir, { scripts }] of packages) {
    if (dir === home || (scripts?.test && !posix.relative(home, dir).startsWith('..'))) visit(dir);
  }
  // npm runs a script alike whichever manager installed the packages, and comes with Node.
  return [...needed]
    .filter((dir) => isUnbuilt(project, dir, packages.get(dir) ?? {}))
    .map((dir) => ['npm', '--prefix', posix.relative(project.here('.'), dir) || '.', 'run', 'build']);
}
