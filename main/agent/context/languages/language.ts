import { posix } from 'node:path';
import type { PathIndex } from '../../../syntax/modules/path-index.ts';

export interface Project {
  paths: PathIndex;
  /** Empty for a file that is missing or may not be read. */
  text(path: string): Promise<string>;
}

/** One name that a file takes from elsewhere. */
export interface Import {
  /** What the file calls it; "*" for all that the module has. */
  local: string;
  /** What the module calls it; null for the module itself. */
  name: string | null;
  /** The module's files: none when it is not in the repository. Only called once the name is needed. */
  files(): Promise<string[]>;
}

/** Enough of a language to follow names from file to file. Patterns do, since a miss costs only a read. */
export interface Language {
  extensions: RegExp;
  /** Each matches a line that begins a definition, with the name in its first group that matched. */
  definitions: RegExp[];
  /** Definitions that never run. A code block can change one, but no fault is looked for there. */
  types?: RegExp[];
  comments: RegExp;
  imports(path: string, code: string, project: Project): Import[];
}

export const C_COMMENTS = /(?<![:\\"'`*\w])\/\/.*|(?<![\w"'`*./])\/\*[\s\S]*?(?:\*\/|$)/g;

/** The folders around a path, nearest first, ending with ".". */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' || folder === '/' ? ['.'] : [folder, ...foldersAbove(folder)];
}

/** The first of `paths` that exists, as a list. */
export function firstOf(paths: string[], project: Project): string[] {
  const found = paths.map((path) => posix.normalize(path)).find((path) => project.paths.has(path));
  return found ? [found] : [];
}

/** `a, b as c` as pairs of the original name and the local one. */
export function renamings(list: string): [name: string, local: string][] {
  return list.split(',').flatMap((item) => {
    const [, name, local] =
      /^(?:type )?([\w$.*]+)(?:(?: as |: ?)([\w$]+))?/.exec(item.trim().replace(/\s+/g, ' ')) ?? [];
    return name ? [[name, local ?? name]] : [];
  });
}
