// Which file the text above an edit or a code block names.
import { cleanPath, MAX_PATH_LENGTH, splitRange } from './path-text.ts';

type IsFile = (path: string) => boolean;

/** Blank lines, rules and fences, which may stand between a path and its block. */
const FILLER = /^\s*(?:(?:`{3,}|~{3,}|<\/?(?:source|code|pre|diff)>)[\w+#-]*|[-*_]{3,})?\s*$/;
const FENCE_LABEL = /^\s*(?:`{3,}|~{3,})(?:[\w+#-]*[: ] *)?(?:(?:title|file(?:name)?|path)=)?/;
const EXTENSION = /\.[A-Za-z]\w{0,11}$/;
const PRODUCT = /^(?:Node|Next|Nuxt|Vue|React|Express|Three)\.js$|^\.NET$/;
const CREATES = /\b(?:creat(?:e|ing)|new|add(?:ing)?|save)\b/i;

export interface Heading {
  path: string;
  /** The line holds nothing but the path. */
  isLabel: boolean;
}

/** Empty when there is none. */
export function lastLine(prose: string): string {
  const lines = prose.slice(-4 * MAX_PATH_LENGTH).split('\n');
  return (lines.findLast((line) => !FILLER.test(line)) ?? '').replace(FENCE_LABEL, '').trimEnd();
}

/** Whether this could be the name of a new file, and is not a title such as "Fix" or "Step 1". */
function isNewName(path: string, line: string): boolean {
  if (/`|[.!?,]$/.test(path) || PRODUCT.test(path)) return false;
  if (/\s/.test(path)) return EXTENSION.test(path) && (/^\S*\//.test(path) || line.includes(`\`${path}\``));
  return EXTENSION.test(path) || /^\.\w|\//.test(path) || (line.trim() === path && /^[\w-]+$/.test(path));
}

export function readHeading(line: string, isFile: IsFile): Heading | null {
  if (line.length > MAX_PATH_LENGTH) return null;
  const label = line
    .trim()
    .replace(/^(#+|\/\/|[-*]|\d+\.) +/, '')
    .replace(/^(\*\*)?((?:new )?file ?name|(?:new )?file|path):(\*\*)? */i, '')
    .replace(/^<path>(.*)<\/path>$/, '$1')
    .replace(/:(\*\*)?$/, '$1')
    .replace(/ \((?:new(?: file)?|updated|modified|fixed|corrected)\)/i, '');
  const { path } = splitRange(label);
  if (isFile(path) || isNewName(path, line)) return { path, isLabel: true };

  const quoted = [...label.matchAll(/`([^`]+)`/g)].map(([, text = '']) => cleanPath(text));
  const words = label.split(' ').map((word) => cleanPath(word.replace(/[.,:]$/, '')));
  const known = new Set([...quoted, ...words.filter((word) => EXTENSION.test(word))].filter(isFile));
  const created = CREATES.test(label) ? quoted.filter((text) => !isFile(text) && isSourceName(text)) : [];
  const [only, ...others] = created.length > 0 ? created : known;
  return only && others.length === 0 ? { path: only, isLabel: created.length > 0 } : null;
}

/** In prose, `os.path` and `self.total` look like files too. */
export function isSourceName(text: string): boolean {
  return /^[\w./-]+\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|c|cpp|h|cs|sh|md|rst|txt|toml|ya?ml|json)$/.test(text);
}

/** The file of an edit that follows `prose`. With no prose between them, it is that of the edit before. */
export function pathAbove(prose: string, isFile: IsFile, lastPath: string | null): string | null {
  const line = lastLine(prose);
  return line ? (readHeading(line, isFile)?.path ?? null) : lastPath;
}
