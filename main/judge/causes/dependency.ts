// Finds a package that a failing baseline imports, and that is not the project's own to write.
import { matcher } from '../../platform/globs.ts';
import { nearest } from '../../platform/nearest.ts';
import type { Snapshot } from '../../platform/tree.ts';
import { readText } from '../reading/edits.ts';
import { mentions, type Project } from './project.ts';

const MANIFEST = /(^|\/)(requirements[^/]*\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|package\.json)$/;
const POPULAR = /^(numpy|pandas|scipy|requests|httpx|yaml|django|flask|fastapi|pydantic|sqlalchemy|torch|pytest)$/;

async function isDeclared(name: string, snapshot: Snapshot): Promise<boolean> {
  for (const path of snapshot.files.keys()) {
    if (MANIFEST.test(path) && mentions(await readText(snapshot, path), name)) return true;
  }
  return false;
}

/** A module that is missing may be the bug, or the very thing that the model is asked to write. */
async function isOwnModule(name: string, { task, snapshot }: Project): Promise<boolean> {
  const stems = new Set([...snapshot.files.keys()].flatMap((path) => (path.endsWith('.py') ? path.split(/[/.]/) : [])));
  if (stems.has(name) || task.write.some((glob) => glob.split(/[/.]/).includes(name))) return true;
  if (POPULAR.test(name) || (await isDeclared(name, snapshot))) return false;
  const slip = nearest(name, stems);
  if (slip && [...slip].sort().join('') === [...name].sort().join('')) return true;
  const mayCreate = task.write.length === 0 || [`${name}.py`, `src/${name}.py`].some(matcher(task.write));
  return mayCreate && (mentions(task.objective, name) || stems.has(`test_${name}`) || stems.has(`${name}_test`));
}

export async function missingDependency(text: string, project: Project): Promise<string | null> {
  const runner = /python[\d.]*: No module named (\w+)/.exec(text)?.[1];
  if (runner) return runner;
  for (const [, name = ''] of text.matchAll(/ModuleNotFoundError: No module named '(\w+)'/g)) {
    if (!(await isOwnModule(name, project))) return name;
  }
  for (const [, name = ''] of text.matchAll(/Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)[^'.]*'/g)) {
    const isFolder = [...project.snapshot.files.keys()].some((path) => path.startsWith(`${name}/`));
    const isTheTask = mentions(project.task.objective, name) && !(await isDeclared(name, project.snapshot));
    if (!isFolder && !isTheTask) return name;
  }
  const own = /^module (\S+)/m.exec(await readText(project.snapshot, 'go.mod'))?.[1];
  const imports = Array.from(text.matchAll(/no required module provides package ([^\s;]+)/g), ([, name = '']) => name);
  return imports.find((name) => !name.startsWith(`${own}/`)) ?? null;
}
