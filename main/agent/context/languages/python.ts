import { posix } from 'node:path';
import { firstOf, foldersAbove, type Import, type Language, type Project, renamings } from './language.ts';

const IMPORT = /^[ \t]*(?:from +([\w.]+) +)?import +(?:\(([^()]*)\)|(.*))/gm;

export function pythonModule(module: string, importer: string, project: Project): string[] {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const relative = module.slice(dots).replaceAll('.', '/');
  const forms = relative ? [`${relative}.py`, `${relative}/__init__.py`] : ['__init__.py'];
  const under = (roots: string[]): string[] =>
    firstOf(
      roots.flatMap((root) => forms.map((form) => `${root}/${form}`)),
      project,
    );
  if (dots > 0) return under([posix.join(posix.dirname(importer), '../'.repeat(dots - 1))]);
  // Inside a package, `import json` does not mean the json.py beside it.
  const isRoot = (folder: string): boolean => folder === '.' || !project.paths.has(`${folder}/__init__.py`);
  const near = under(
    foldersAbove(importer)
      .flatMap((folder) => [folder, `${folder}/src`])
      .filter(isRoot),
  );
  if (near.length > 0) return near;
  return forms
    .flatMap((form) => project.paths.endingWith(form).filter((path) => isRoot(path.slice(0, -form.length - 1))))
    .slice(0, 1);
}

function imports(path: string, code: string, project: Project): Import[] {
  const from = (module: string) => async () => pythonModule(module, path, project);
  return [...code.replaceAll('\\\n', ' ').matchAll(IMPORT)].flatMap(([, module, wrapped, plain]) =>
    renamings(wrapped ?? plain ?? '').flatMap(([name, local]): Import[] => {
      if (!module) return [{ local, name: null, files: from(name) }];
      if (name === '*') return [{ local, name: null, files: from(module) }];
      const submodule = module.endsWith('.') ? module + name : `${module}.${name}`;
      return [
        { local, name, files: from(module) },
        { local, name: null, files: from(submodule) },
      ];
    }),
  );
}

export const python: Language = {
  extensions: /\.pyi?$/,
  definitions: [/^\s*(?:async +)?(?:def|class) +(\w+)/, /^(\w+) *(?::[^=]+)?=[^=]/],
  comments: /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|(?<![^\s])#.*/g,
  imports,
};
