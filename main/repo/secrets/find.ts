// Finds the secret values in a text. The more a file's name says, the less its values have to.
import { isUtf8 } from 'node:buffer';
import { holdsCredential, isCredentialName, isNamedForSecrets, isSourceCode, isSuspectName } from './files.ts';
import { findKeyLines, findTokens } from './formats.ts';
import { isLikePassword, isLiteral, isRandom } from './values.ts';

/** A secret file is searched this far. */
const SEARCHED_BYTES = 2 ** 20;

const SECRET_NAME =
  '(?:pass(?:word|wd|phrase)|(?<![a-z])(?:pass|pwd?|auth)|secret|token|credentials?|key_base|(?:api|access|secret|private|signing|encryption|master|license|account|app)[_-]?key)';
/** It looks ahead, so that a value never swallows the next pair on its line. */
const IS_SET_TO = String.raw`["'\]]{0,2}(?:: ?(?:str|string|&str))?[ \t]{0,40}(?:=>|:=|[:=]|>(?=[^<\n]{1,500}</))[ \t]{0,40}(?=[bru]?(["'\x60])((?:\\.|(?!\1)[^\\\n]){1,500})\1|([^\s"'\x60={[|>][^\r\n]{0,500}))`;
const SECRET_PAIR = new RegExp(SECRET_NAME + IS_SET_TO, 'gi');
const LIKELY_PAIR = new RegExp(String.raw`(?:${SECRET_NAME}(?:[_-]?\d+|s)?|key|salt)${IS_SET_TO}`, 'gi');
const ANY_PAIR = new RegExp(String.raw`\w${IS_SET_TO}`, 'g');
const IN_URL = /:\/\/[^\s:/@"']{0,100}:([^\s/"']{1,200})@/g;
/** A header's value, or the fallback of a variable. */
const BESIDE_NAME = new RegExp(String.raw`(?:\b(?:Bearer|Basic) |${SECRET_NAME}["'], ?["'])([\w+/=.~-]{12,500})`, 'gi');
const PASSWORD_PAIR = new RegExp(`(?:pass(?:word|wd|phrase)|secret)${IS_SET_TO}`, 'gi');
/** Formats that have no pairs. */
const UNPAIRED = [
  { name: /netrc$/, value: /\bpassword\s+(\S+)/g },
  { name: /\.pgpass$/, value: /^(?:[^:\n]*:){4}(\S+)/gm },
  { name: /./, value: /^\s*([^\s=:]+=*)\s*$/g },
];
const WORD = /[\w+/-]{12,}=*/g;
const TEST_PATH = /(^|[/._-])(tests?|specs?|fixtures?|testdata|locales?|i18n)[/._-]|[a-z]Tests?\./;

export interface Findings {
  /** A model may neither read nor change it. */
  isSecretFile: boolean;
  values: string[];
}

function groupsOf(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].flatMap((match) => match.slice(1).filter(Boolean));
}

/** In code, a value without quotes is an expression. */
function assigned(text: string, pair: RegExp, bare: 'never' | 'word' | 'line'): string[] {
  return [...text.matchAll(pair)].flatMap(([, , quoted, rest = '']) => {
    if (quoted) return [quoted, quoted.replace(/\\(["'\\/])/g, '$1')];
    if (bare === 'never') return [];
    if (bare === 'line')
      return rest
        .replace(/(\s#|<\/|, ?["']).*/, '')
        .trim()
        .replace(/[,;}]$/, '');
    return /^[^\s,;"'&<}]*/.exec(rest)?.[0] ?? [];
  });
}

/** What is a secret wherever it stands, as in a check's output. */
export function findInText(text: string, isCode = false, isSecret = isRandom): string[] {
  return [
    ...findTokens(text),
    ...groupsOf(text, IN_URL).filter(isLiteral),
    ...groupsOf(text, BESIDE_NAME).filter(isRandom),
    ...assigned(text, SECRET_PAIR, isCode ? 'never' : 'word').filter(isSecret),
    ...findKeyLines(text),
  ];
}

/** Null for a binary file. */
export function textOf(bytes: Buffer): { text: string; encoding: BufferEncoding } | null {
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0;
  if (!isUtf16 && bytes.includes(0)) return null;
  const encoding = isUtf16 ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1';
  return { text: bytes.toString(encoding), encoding };
}

function findInSecretFile(path: string, bytes: Buffer, isCertain: boolean): Findings {
  const text = textOf(bytes.subarray(0, SEARCHED_BYTES))?.text.replace(/^\ufeff/, '') ?? '';
  const isPlainList = (isNamedForSecrets(path) || /^kind: Secret\b/m.test(text)) && !/\{\{|<%/.test(text);
  const pair = isCertain || isPlainList ? SECRET_PAIR : PASSWORD_PAIR;
  const labelled = [
    ...assigned(text, pair, 'line'),
    ...UNPAIRED.flatMap(({ name, value }) => (name.test(path) ? groupsOf(text, value) : [])),
  ];
  const sure = [
    ...findInText(text),
    // A vocabulary gives "password" a number.
    ...labelled.filter((value) => isLiteral(value) && (isCertain || isPlainList || /[a-z]/i.test(value))),
    ...assigned(text, isPlainList ? ANY_PAIR : LIKELY_PAIR, 'line').filter(isLikePassword),
  ];
  const isSecretFile = isCertain || isPlainList || sure.length > 0;
  // A certificate is public, though it looks as random as the key beside it.
  const words = isSecretFile ? (text.replace(/-----BEGIN [^-]+-----[^-]+/g, '').match(WORD) ?? []) : [];
  return { isSecretFile, values: [...sure, ...words.filter(isRandom)] };
}

export function findInFile(path: string, bytes: Buffer): Findings {
  const isCertain = isCredentialName(path) || holdsCredential(path, bytes);
  if (isCertain || isSuspectName(path)) return findInSecretFile(path, bytes, isCertain);
  // Tests are full of made-up passwords, which a model may need to see.
  const isSecret = TEST_PATH.test(path) ? isRandom : isLikePassword;
  return { isSecretFile: false, values: findInText(textOf(bytes)?.text ?? '', isSourceCode(path), isSecret) };
}

export function isSecretFile(path: string, bytes: Buffer): boolean {
  return (
    (isCredentialName(path) || isSuspectName(path) || holdsCredential(path, bytes)) &&
    findInFile(path, bytes).isSecretFile
  );
}
