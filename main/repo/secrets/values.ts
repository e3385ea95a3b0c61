// Tells a secret from an ordinary value by its looks.

const COMMON_WORDS = new Set(
  `a access admin an api app auth be bearer change changeme client database db debug default demo dev development
  disabled dummy empty enabled example fake false foo bar guest here insecure is it key local localhost mariadb me mock
  mongo my mysql nil no none not null optional pass passwd password placeholder postgres postgresql prod production
  redacted redis replace required root sample secret some staging string test testing the this to todo token true
  undefined unset user username value yes your`.split(/\s+/),
);
/** A variable, a template's gap, a mask, a row of one character, a version, a colour, or the path of a file. */
const STAND_IN =
  /^[~.]*\/[a-z\d_./-]*$|^\$[A-Za-z_]+$|^\$[A-Z_\d]+$|\$[{(]|\{\{|<%|#\{|%\(|^[<[{(%].*[>\]})%]$|^(.)\1*$|^#[\dA-Fa-f]{3,8}$|x{5}|\*{3}|\.{3}|^[~^<>=v]*\d+\.\d/;
/** A URL, a path, a host, a dotted name or a call. */
const PLACE = /:\/\/|^[~.]*\/|^[\w-]+([./][a-z_][\w-]*)+(:\d+)?$|^[\w.]+[([]/;
const NAMES_A_SECRET = /pass|secret|token|key|auth|credential/i;

/** How often digits and letters take turns, or a capital follows a small letter. */
export function turnsIn(value: string): number {
  return value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
}

/** No person would have thought of it. */
export function isRandom(value: string): boolean {
  if (value.length < 12 || /\s/.test(value) || STAND_IN.test(value)) return false;
  const turns = turnsIn(value);
  return (
    turns >= Math.max(4, value.length / 4) ||
    (turns > 0 && /(?<![a-z\d])(?=[a-z]*\d)[a-z\d]{20}/i.test(value) && !PLACE.test(value))
  );
}

/** It stands for something: it is no placeholder, and not `true`, `postgres` or `test-secret`. */
export function isLiteral(value: string): boolean {
  const words = value.toLowerCase().split(/[\s_.-]+/);
  return !STAND_IN.test(value) && !words.every((word) => COMMON_WORDS.has(word));
}

/** Under a secret's name, this would be the secret itself, and not its label, its place or its variable. */
export function isLikePassword(value: string): boolean {
  if (isRandom(value)) return true;
  if (!/^[!-~]+$/.test(value) || !/[a-z]/i.test(value) || PLACE.test(value)) return false;
  if (!isLiteral(value.replace(/[\W_]?\d+$/, '') || value)) return false;
  return /\d/.test(value) || (value.length >= 12 && !NAMES_A_SECRET.test(value));
}
