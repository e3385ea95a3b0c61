// What a model wraps its new text in by habit, and does not mean to be in the file.
import { parseJson } from '../../platform/json.ts';
import type { Replacement } from '../action.ts';

const FENCED = /^\s*(`{3,})([\w+#-]*)[ \t]*\n([\s\S]*\n)?\1\s*$/;
const MARKDOWN = /\.(?:mdx?|markdown)$/i;
/** Strings, regular expressions and escaped quotes, where a `\n` may well be meant. */
const LITERALS = /\\["'`]|(["'`/])(?:\\.|(?!\1)[^\\])*\1/g;
/** As in "ends with \n". */
const SPOKEN_OF = /(?<=\w )(?:\\r)?\\n/g;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '"': '"', '\\': '\\' };

/** In a Markdown file, only a fence that calls itself Markdown is no part of the text. */
function unfenced(text: string, path: string): string {
  const [, fence, tag = '', inner = ''] = FENCED.exec(text) ?? [];
  const isContent = MARKDOWN.test(path) ? !MARKDOWN.test(`.${tag}`) : /^`{3}/m.test(inner);
  return fence && !isContent ? inner : text;
}

/** One long line in which `\n` stands where lines would end: before indentation, another one, or the end. */
function isEscaped(text: string): boolean {
  if (text.trimEnd().includes('\n')) return false;
  return /\\n(?: {2}|\\[nt](?![a-z]{3})|\s*$)|[:;{]\\n/.test(text.replace(LITERALS, '""'));
}

function unescaped(text: string): string {
  const line = text.replace(/\n$/, '');
  const parsed = parseJson(`"${line}"`);
  const plain =
    typeof parsed === 'string' ? parsed : line.replace(/\\([nt"\\])/g, (_, letter) => ESCAPES[letter] ?? '');
  return line === text ? plain : plain.replace(/\n?$/, '\n');
}

export function unwrapContent(content: string, path: string): string {
  return unfenced(isEscaped(content) ? unescaped(content) : content, path);
}

/** What the old text has too, and the file with it, is no wrapping. */
export function unwrapEdit(edit: Replacement, file: string, path: string): Replacement {
  let { oldText, newText } = edit;
  const isInFile = (text: string): boolean => file.includes(text.trim());
  if (oldText.includes('\\n') && !isInFile(oldText) && !oldText.trimEnd().includes('\n')) {
    [oldText, newText] = [unescaped(oldText), newText.trimEnd().includes('\n') ? newText : unescaped(newText)];
  } else if (!oldText.includes('\\n') && isEscaped(newText.replace(SPOKEN_OF, ''))) newText = unescaped(newText);
  if (!file.includes('```') && !MARKDOWN.test(path)) {
    const ended = (text: string): string => {
      const inner = unfenced(text, path);
      return edit.wholeLines || inner === text ? inner : inner.replace(/\n$/, '');
    };
    [oldText, newText] = [ended(oldText), ended(newText)];
  }
  return { ...edit, oldText, newText };
}
