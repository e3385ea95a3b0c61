import { posix } from 'node:path';
import { isFields, parseJson } from '../../../platform/json.ts';
import { C_COMMENTS, firstOf, foldersAbove, type Import, type Language, type Project, renamings } from './language.ts';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.mts', '.cjs', '.cts', '.vue', '.svelte'];
const FROM =
  /^[ \t]*(?:import|export) +(?:type +)?([\w$]+\s*,?\s*)?(?:\{([^{}]*)\}|\*(?: +as +([\w$]+))?)?\s*from\s*['"]([^'"\n]+)['"]/gm;
const REQUIRE =
  /(?:\{([^{}]{0,2000})\}|(?<![\w$])([\w$]+))\s*[=:]\s*(?:await +import|require)\(['"]([^'"\n]+)['"]\)(?:\.([\w$]+))?/g;
const BUILT = /(^|\/)(?:dist|build|lib|out|esm|cjs)(?:\/(?:esm|cjs|es|node|types|src))?(?=\/|$)/;
const MAX_MANIFESTS = 40;

/** What a path may stand for. Sources come before what is built from them, which a fix should not touch. */
function spellings(path: string): string[] {
  const stem = path.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
  const stems = BUILT.test(stem) ? [stem.replace(BUILT, '$1src'), stem] : [stem];
  return [
    ...stems.flatMap((base) => ['', '/index'].flatMap((index) => EXTENSIONS.map((end) => base + index + end))),
    path,
  ];
}

function strings(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(strings) : [];
}

async function manifestIn(folder: string, project: Project): Promise<Record<string, unknown>> {
  const manifest = parseJson(await project.text(posix.join(folder, 'package.json')));
  return isFields(manifest) ? manifest : {};
}

async function packageEntry(folder: string, subpath: string, project: Project): Promise<string[]> {
  const { exports, source, module, main } = await manifestIn(folder, project);
  const exported = isFields(exports) && `.${subpath}` in exports ? exports[`.${subpath}`] : subpath ? null : exports;
  const entries = subpath
    ? [exported, `src${subpath}`, `.${subpath}`]
    : [source, exported, module, main, 'src', 'index'];
  const declared = strings(entries).filter((entry) => !/\.d\.[cm]?ts$|\.json$/.test(entry));
  return firstOf(
    declared.flatMap((entry) => spellings(posix.join(folder, entry))),
    project,
  );
}

async function workspacePackage(specifier: string, importer: string, project: Project): Promise<string[]> {
  const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
  const all = project.paths.endingWith('package.json').map((path) => posix.dirname(path));
  const alike = all.filter((folder) => name.includes(posix.basename(folder)));
  const others = name.startsWith('@') ? all.slice(0, MAX_MANIFESTS) : [];
  for (const folder of new Set([...alike, ...foldersAbove(importer), ...others])) {
    if ((await manifestIn(folder, project)).name === name) return packageEntry(folder, subpath, project);
  }
  return [];
}

async function resolve(specifier: string, importer: string, project: Project): Promise<string[]> {
  if (specifier.startsWith('node:')) return [];
  if (specifier.startsWith('.')) {
    const path = posix.join(posix.dirname(importer), specifier, '.');
    const exact = BUILT.test(specifier)
      ? []
      : firstOf([path, ...spellings(path).filter((form) => form.startsWith(path.replace(/\.\w+$/, '')))], project);
    const found = exact.length > 0 ? exact : firstOf(spellings(path), project);
    return found.length > 0 ? found : packageEntry(path, '', project);
  }
  const found = await workspacePackage(specifier, importer, project);
  if (found.length > 0 || !/^[#~]|\//.test(specifier)) return found;
  // An alias such as "@/cart" nearly always points at a project's root or its src.
  const aliased = specifier.replace(/^[@~#$]\/?/, '');
  return firstOf(
    foldersAbove(importer).flatMap((folder) =>
      [`src/${aliased}`, aliased].flatMap((path) => spellings(posix.join(folder, path))),
    ),
    project,
  );
}

function imports(path: string, code: string, project: Project): Import[] {
  const found: Import[] = [];
  const add = (specifier: string, local: string, name: string | null): void => {
    found.push({ local, name, files: () => resolve(specifier, path, project) });
  };
  const addWhole = (specifier: string, local: string): void => {
    for (const name of ['default', local, null]) add(specifier, local, name);
  };
  for (const [, first, list, namespace, specifier = ''] of code.matchAll(FROM)) {
    if (first) addWhole(specifier, first.replace(/[\s,]/g, ''));
    for (const [name, local] of renamings(list ?? '')) add(specifier, local, name);
    if (namespace || (!first && list === undefined)) add(specifier, namespace ?? '*', null);
  }
  for (const [, list, local, specifier = '', member] of code.includes('require(') || code.includes('import(')
    ? code.matchAll(REQUIRE)
    : []) {
    for (const [name, alias] of renamings(list ?? '')) add(specifier, alias, name);
    if (local === 'exports') add(specifier, '*', null);
    else if (local && member) add(specifier, local, member);
    else if (local) addWhole(specifier, local);
  }
  return found;
}

export const javascript: Language = {
  extensions: /\.([cm]?[jt]sx?|vue|svelte)$/,
  definitions: [
    /^export (default)\b|^(?:exports = )?module\.(exports) *=(?! *require\()/,
    /^\s*(?:export +)?(?:(?:async|abstract|declare) +)?(?:function\*? *|class +|enum +)([\w$]+)/,
    /^(?:export +)?(?:const|let|var) +([\w$]+)\b(?!.*\brequire\()/,
    /^\s*(?:const |let |var |(?:[\w$]+\.)+|(?:(?:static|private|public|readonly) )*)(#?[\w$]+) *[=:] *(?:async +)?(?:function\b|\([^()]*\)(?::[^=]+)? *=>|[\w$]+ *=>)/,
    /^\s+(?:(?:static|async|get|set|public|private|protected|override) +)*\*? ?(?!(?:if|for|while|switch|catch|return|function|it|test|describe)\b)(#?[\w$]+) ?(?:<.*>)?\((?:[^'"`()]*\)(?::.*)? *\{|(?:[^'"`()]|\([^()]*\)|'[^']*')*\): .*\{)$/,
    /^ {1,4}(?:(?:static|async|public|private|protected|override) +)+(#?[\w$]+)(?:<.*>)?\($/,
    /^\s*(?:it|test|describe)(?:\.\w+)*\( *['"`]([^'"`]*)/,
  ],
  types: [/^(?:export +)?(?:declare +)?(?:interface|type) +([\w$]+)/],
  comments: C_COMMENTS,
  imports,
};
