import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse } from 'yaml';
import { installedPath } from '../../main/platform/install.ts';
import { block, CHECK, EXAMPLE } from '../support/example.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';

function filesUnder(dir: string): Record<string, string> {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((path) => [relative(dir, path), readFileSync(path, 'utf8')]),
  );
}

/** The bundled suite, by case. */
export const BUNDLED = Object.fromEntries(
  readdirSync(installedPath('resources', 'suite')).map((name) => {
    const dir = installedPath('resources', 'suite', name);
    const task = parse(readFileSync(join(dir, 'task.yaml'), 'utf8'));
    return [name, { task, repo: filesUnder(join(dir, 'repo')), solution: filesUnder(join(dir, 'solution')) }];
  }),
);

/** The reply that turns a case's files into these. */
export function replyWith(name: string, files: Record<string, string>) {
  return Object.entries(files)
    .map(([path, text]) => block(path, BUNDLED[name].repo[path].trimEnd(), text.trimEnd()))
    .join('');
}

/** A scripted model that knows the reference solution of each bundled case. */
export function reference({ prompt }) {
  const name = Object.keys(BUNDLED).find((each) => prompt.includes(BUNDLED[each].task.objective));
  return { text: replyWith(name, BUNDLED[name].solution), pieceSize: 400 };
}

/** A suite whose cases are all the example, each with its name as the objective and one request to solve it in. */
export function exampleSuite(...names: string[]) {
  const dir = tempFolder();
  for (const name of names) {
    const task = { objective: `Case ${name}.`, checks: [CHECK], limits: { attempts: 1, requests: 1, retries: 0 } };
    writeFiles(join(dir, name), { 'task.yaml': JSON.stringify(task) });
    writeFiles(join(dir, name, 'repo'), EXAMPLE);
  }
  return dir;
}
