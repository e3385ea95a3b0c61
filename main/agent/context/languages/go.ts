import { posix } from 'node:path';
import { C_COMMENTS, foldersAbove, type Import, type Language, type Project } from './language.ts';

const IMPORTS = /^import\s*(?:\(([^()]*)\)|(.*))/gm;

function packageFiles(folder: string, project: Project): string[] {
  return project.paths.inFolder(folder, '.go').filter((path) => !path.endsWith('_test.go'));
}

async function resolve(imported: string, importer: string, project: Project): Promise<string[]> {
  for (const folder of foldersAbove(importer)) {
    const module = /^module\s+"?([^\s"]+)/m.exec(await project.text(posix.join(folder, 'go.mod')))?.[1];
    if (module && `${imported}/`.startsWith(`${module}/`)) {
      return packageFiles(posix.join(folder, imported.slice(module.length), '.'), project);
    }
  }
  return [];
}

function imports(path: string, code: string, project: Project): Import[] {
  const lines = [...code.matchAll(IMPORTS)].flatMap(([, group, single]) => (group ?? single ?? '').split('\n'));
  const packages = lines.flatMap((line): Import[] => {
    const [, alias, imported] = /^\s*(?:([\w.]+) +)?"(.+)"/.exec(line) ?? [];
    if (!imported) return [];
    const local = alias ?? posix.basename(imported.replace(/[/.]v\d+$/, '')).replace(/^go-|-go$/, '');
    return [{ local: local === '.' ? '*' : local, name: null, files: () => resolve(imported, path, project) }];
  });
  return [...packages, { local: '*', name: null, files: async () => packageFiles(posix.dirname(path), project) }];
}

export const go: Language = {
  extensions: /\.go$/,
  definitions: [/^func (?:\([^()]*\) *)?(\w+)/, /^(?:type|var|const) +(\w+)/],
  comments: C_COMMENTS,
  imports,
};
