import { posix } from 'node:path';
import { C_COMMENTS, firstOf, foldersAbove, type Import, type Language, type Project } from './language.ts';

const USE = /^[ \t]*(?:pub(?:\([^()]*\))? +)?use +([^;]{1,4000});/gm;
const PATH_START = /(?<![\w:])([a-z_]\w*)::|\bmod +(\w+);/g;
const ROOT_FILE = /(^|\/)(lib|main|mod)\.rs$|(^|\/)(tests|benches|examples)\/[^/]+\.rs$/;

/** `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`. */
function flatten(tree: string): string[] {
  const prefixes = [''];
  const leaves: string[] = [];
  for (const [, text = '', mark] of tree.matchAll(/([^{},]*)([{},]|$)/g)) {
    const path = (prefixes.at(-1) ?? '') + text.trim();
    if (mark === '{') prefixes.push(path);
    else if (text.trim()) leaves.push(path);
    if (mark === '}') prefixes.pop();
  }
  return leaves;
}

/** The folder of a module's children. */
function childrenOf(file: string): string {
  return ROOT_FILE.test(file) ? posix.dirname(file) : file.slice(0, -'.rs'.length);
}

function moduleAt(folder: string, project: Project): string[] {
  return firstOf([`${folder}.rs`, ...['mod', 'lib', 'main'].map((name) => `${folder}/${name}.rs`)], project);
}

async function crateNamed(name: string, importer: string, project: Project): Promise<string[]> {
  const isAlike = (path: string): boolean => name.includes(posix.basename(posix.dirname(path)).replaceAll('-', '_'));
  const above = foldersAbove(importer).map((folder) => posix.join(folder, 'Cargo.toml'));
  for (const manifest of [...above, ...project.paths.endingWith('Cargo.toml').filter(isAlike)]) {
    const names = [...(await project.text(manifest)).matchAll(/^\[(?:package|lib)\][^[]*?^name *= *"(.+)"/gm)];
    if (names.some(([, declared]) => declared?.replaceAll('-', '_') === name)) {
      return moduleAt(posix.join(posix.dirname(manifest), 'src'), project);
    }
  }
  return [];
}

async function resolve(segments: string[], importer: string, project: Project): Promise<string[]> {
  let file: string | undefined = importer;
  for (const [index, segment] of segments.entries()) {
    if (file === undefined) break;
    const children = childrenOf(file);
    if (segment === 'crate') {
      if (!/(^|\/)tests\/[^/]+$/.test(file))
        [file] = firstOf(
          foldersAbove(file).flatMap((folder) => [`${folder}/lib.rs`, `${folder}/main.rs`]),
          project,
        );
    } else if (segment === 'super') [file] = moduleAt(posix.dirname(children), project);
    else if (segment !== 'self') {
      [file] = moduleAt(`${children}/${segment}`, project);
      if (!file && index === 0) [file] = await crateNamed(segment, importer, project);
    }
  }
  return file ? [file] : [];
}

function imports(path: string, code: string, project: Project): Import[] {
  const from = (segments: string[]) => () => resolve(segments, path, project);
  const used = [...code.matchAll(USE)].flatMap(([, tree = '']) => flatten(tree));
  const starts = new Set([...code.matchAll(PATH_START)].map(([, start, module]) => start ?? module ?? ''));
  // A type's `impl` blocks may be in any of the crate's modules.
  const declared = [...code.matchAll(/\bmod +(\w+);/g)].map(([, name = '']) => ({
    local: '*',
    name: null,
    files: from([name]),
  }));
  return [
    ...declared,
    ...used.flatMap((leaf): Import[] => {
      const [target = '', alias] = leaf.split(/\s+as\s+/);
      const segments = target.replace(/::self$/, '').split('::');
      const name = segments.at(-1) ?? '';
      const [local, parent] = [alias ?? name, from(segments.slice(0, -1))];
      if (name === '*') return [{ local, name: null, files: parent }];
      return [
        { local, name, files: parent },
        { local, name: null, files: from(segments) },
      ];
    }),
    ...[...starts].map((local) => ({ local, name: null, files: from([local]) })),
  ];
}

export const rust: Language = {
  extensions: /\.rs$/,
  definitions: [
    /^\s*(?:pub(?:\([^()]*\))? +)?(?:(?:const|async|unsafe|extern "C") +)*(?:fn|struct|enum|trait|macro_rules!) +(\w+)/,
    /^(?:pub(?:\([^()]*\))? +)?(?:const|static) +(\w+)/,
    /^(?:unsafe +)?impl\b.* for &?(?:'\w+ )?(\w+)|^impl(?:<.*?>)? +(\w+)/,
  ],
  comments: C_COMMENTS,
  imports,
};
