// Which hunks of a fix nobody asked for. Losing wanted work is far worse than keeping stray work, so in doubt it is none.
import type { Evidence } from '../../../shared/evidence.ts';
import type { Executed } from '../../judge/judge.ts';
import { namesIn } from '../../judge/topic.ts';
import { subjectOf, wordsOf } from '../../platform/words.ts';
import type { Piece, Place } from './pieces.ts';

/** A fix of more hunks is broad work, which is left as it is. */
const MAX_PIECES = 40;
const MAX_WORDS = 8;
const NAME = /[\w$#]+/g;
const TEST_NAME = /[\w./-]*(?:\btests?[_/]|[._](?:test|spec)\.)[\w./:-]*\w/gi;
const OF_CHECKS = /\b(?:(?:all|every|each|other) (?:the |of the )?)?(?:tests?|checks|suite)\b|\b(?:green|broken)\b/gi;
const ON_CHECKS = /\b(?:don't|change|edit|run)\b/gi;
const CLAUSE_END = /[.!?]\s|[,;&\n]|\b(?:and|but|then|plus)\b/i;
const SWEEPING =
  /\b(?:all|any\w*|every\w*|each|both|also|too|as well|etc|others?|elsewhere|wherever|throughout|across|similar\w*|likewise|same|consistent\w*|refactor|clean\w*|tidy|renam\w+|improve)\b/i;
const OF_OUTPUT = /\b(?:debug|print|log|trac(?:e|ing)|output|verbose|breakpoint)/i;

export interface Suspects {
  /** Hunks that add nothing but debug output. */
  debugging: Piece[];
  /** Functions that have nothing to do with the objective, the targets or the rest of the patch. */
  unrelated: Piece[];
  /** Single hunks, each of which may be what gives its function a side effect. */
  harmful: Piece[];
}

export interface Fix {
  objective: string;
  evidence: Evidence;
  pieces: Piece[];
  /** As the judge's. It may cost a run, so it is asked last. */
  executed(): Promise<Executed>;
}

const shares = (one: Set<string>, other: Set<string>): boolean => !one.isDisjointFrom(other);
const holds = (place: Place | undefined, line: number): boolean => !!place && place.from <= line && line <= place.to;
const linesOf = ({ hunk }: Piece): string => [...hunk.removed, ...hunk.added].join('');
const textOf = (piece: Piece): string => [linesOf(piece), ...piece.places.map(({ text }) => text)].join('\n');
const topicOf = (piece: Piece): Set<string> =>
  wordsOf([subjectOf(piece.edit.path), ...piece.places.map(({ key }) => key), textOf(piece)].join(' '));

/** The words of an objective that asks for one thing in one place, briefly and in English. Null for any other. */
function soleRequest(objective: string): Set<string> | null {
  const requests = objective
    .replace(TEST_NAME, 'test')
    .split(CLAUSE_END)
    .flatMap((clause) => {
      const rest = clause.replace(OF_CHECKS, '');
      // "Do not change the tests" asks for no work.
      const isIdle = rest === clause ? !rest.trim() : wordsOf(rest.replace(ON_CHECKS, '')).size === 0;
      return isIdle ? [] : rest;
    });
  const [request = ''] = requests;
  const words = wordsOf(request);
  const isPlain = words.size <= MAX_WORDS && !SWEEPING.test(request) && !/(?![a-z])\p{L}/iu.test(objective);
  return requests.length <= 1 && isPlain ? words : null;
}

/** By name too, since `add` and `get` are no telling words. */
function isAskedAbout(piece: Piece, asked: Set<string>, objective: string): boolean {
  const names = new Set(objective.match(NAME));
  return shares(topicOf(piece), asked) || piece.places.some(({ name }) => names.has(name));
}

function isDebugging({ edit, hunk, within }: Piece, { flags }: Evidence): boolean {
  const isFlagged = (at: number): boolean =>
    flags.some(({ code, path, line }) => code === 'stray-change' && path === edit.path && line === at);
  const isAllFlagged = hunk.added.every((text, index) => !text.trim() || isFlagged(hunk.line + index));
  return within !== null && hunk.removed.length === 0 && isAllFlagged;
}

/** As when the same fix is made in a sibling, or one uses what the other imports. */
function areAlike(one: Piece, other: Piece): boolean {
  return one !== other && one.role === 'code' && other.role === 'code' && shares(one.tokens, other.tokens);
}

/** Whether `one` names what `other` changes. A function names itself, so its hunks stand or fall together. */
function refersTo(one: Piece, other: Piece): boolean {
  const names = new Set(textOf(one).match(NAME));
  const words = wordsOf(one.places.map(({ name }) => name).join(' '));
  return other.places.some(({ name }) => names.has(name) || shares(words, wordsOf(name)));
}

function areRelated(one: Piece, other: Piece): boolean {
  const isBeside = one.edit === other.edit && one.places.some((a) => other.places.some((b) => a.key === b.key));
  return isBeside || areAlike(one, other) || refersTo(one, other) || refersTo(other, one);
}

/** The pieces that are related to `some`, however distantly, with those themselves. */
function withRelated(some: Piece[], pieces: Piece[]): Set<Piece> {
  const found = new Set(some);
  for (const one of found)
    for (const other of pieces) if (!found.has(other) && areRelated(one, other)) found.add(other);
  return found;
}

function hasSideEffect({ edit, within }: Piece, { behaviour }: Evidence): boolean {
  return !!behaviour?.side_effects.some(({ path, line }) => path === edit.path && holds(within?.now, line));
}

async function unrelatedIn(pieces: Piece[], asked: Set<string>, fix: Fix): Promise<Piece[]> {
  const code = pieces.filter(({ role }) => role === 'code');
  const wanted = pieces.filter(
    (piece) => !piece.within || piece.changesProse || isAskedAbout(piece, asked, fix.objective),
  );
  const isAllKept = (some: Piece[]): boolean => withRelated(some, pieces).isSupersetOf(new Set(code));
  if (isAllKept(wanted) || isAllKept(code.slice(0, 1))) return [];
  const executed = await fix.executed();
  const called = code.filter(({ edit, within }) => executed.get(edit.path)?.some((line) => holds(within?.old, line)));
  const kept = withRelated([...wanted, ...called], pieces);
  // Where no changed function is seen to run, what the targets call is not known.
  return called.length > 0 ? code.filter((piece) => !kept.has(piece)) : [];
}

function harmfulIn(pieces: Piece[], asked: Set<string>, { evidence, objective }: Fix): Piece[] {
  const code = pieces.filter(({ role }) => role === 'code');
  return code.filter((piece) => {
    if (code.length === 1 || piece.changesProse || !hasSideEffect(piece, evidence)) return false;
    const isAlone = !code.some((other) => other !== piece && other.within?.now === piece.within?.now);
    const isAsked = isAlone
      ? isAskedAbout(piece, asked, objective)
      : shares(wordsOf([...piece.tokens].join(' ')), asked);
    return !isAsked && !code.some((other) => areAlike(piece, other));
  });
}

export async function suspectsIn(fix: Fix): Promise<Suspects> {
  const { objective, evidence } = fix;
  const debugging = OF_OUTPUT.test(objective) ? [] : fix.pieces.filter((piece) => isDebugging(piece, evidence));
  const pieces = fix.pieces.filter((piece) => !debugging.includes(piece));
  const request = soleRequest(objective);
  // The checks may be red for one thing, and the objective ask for another.
  const isAboutTargets = request?.size === 0 || (request && shares(request, wordsOf(evidence.fixed.join(' '))));
  if (!request || !isAboutTargets || pieces.length > MAX_PIECES) return { debugging, unrelated: [], harmful: [] };

  const documented = pieces.flatMap(({ role, hunk }) => (role === 'other' ? hunk.added : []));
  // "Fix late_fee" is about that function, and not about all of fee.py.
  const named = pieces.filter(({ within }) => namesIn(objective).includes(within?.now.name ?? ''));
  const ofFiles = wordsOf(named.map(({ edit }) => subjectOf(edit.path)).join(' '));
  const asked = request.difference(ofFiles).union(wordsOf(documented.join('')));
  const unrelated = await unrelatedIn(pieces, asked, fix);
  const harmful = harmfulIn(pieces, asked, fix).filter((piece) => !unrelated.includes(piece));
  return { debugging, unrelated, harmful };
}
