import { go } from './go.ts';
import { javascript } from './javascript.ts';
import { C_COMMENTS, type Language } from './language.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

/** In most other languages a type lives in a file of its name, and a definition has a keyword or a C signature. */
const other: Language = {
  extensions: /\.(java|kt|scala|cs|swift|rb|php|c|cc|cpp|h|hpp|lua|ex|exs|dart|zig|sh)$/,
  definitions: [
    /^\s*(?:\w+ +){0,4}(?:class|struct|module|def|fun|func|fn|function) +(?:self\.)?(\w+)/,
    /^\s*(?!(?:return|else|new)\b)(?:[\w<>[\]*&:]+ +){1,6}\*?(\w+)\([^;]*$/,
  ],
  comments: C_COMMENTS,
  imports: (path, code, project) =>
    [...new Set(code.match(/\b[A-Z][a-z]\w+/g))].map((name) => ({
      local: name,
      name,
      files: async () => project.paths.endingWith(name + path.slice(path.lastIndexOf('.'))).slice(0, 2),
    })),
};

/** Null for a file that is not source code. */
export function languageOf(path: string): Language | null {
  return [python, javascript, go, rust, other].find(({ extensions }) => extensions.test(path)) ?? null;
}
