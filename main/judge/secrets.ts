// What the judge has to say about a candidate and the repository's secrets.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Evidence, Flag } from '../../shared/evidence.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import { SECRET } from '../repo/barred.ts';
import { malformed } from '../repo/paths.ts';
import { findInFile } from '../repo/secrets/find.ts';
import { newMaskIn } from '../repo/secrets/masker.ts';
import { learnFiles, secretsOf } from '../repo/secrets/survey.ts';
import { DISTANCE, type Problem, problem } from './problem.ts';
import type { Edit } from './reading/edits.ts';

const NOT_FOUND = /^.{0,300}No such file.{0,300}/gim;

/** Masks that are left in a candidate stand for nothing that belongs there, and must never reach a user's file. */
export async function findMasks(snapshot: Snapshot, overlay: Overlay): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const [path, file] of overlay) {
    if (!file || !newMaskIn(file.bytes)) continue;
    const mask = newMaskIn(file.bytes, snapshot.files.has(path) ? await snapshot.read(path) : undefined);
    if (!mask) continue;
    const message = `${path} holds [${mask}], which is only the mask of a secret.`;
    const advice = 'Leave each mask where it is, exactly as it is. Elsewhere, get the value as the existing code does.';
    problems.push(problem('mask-written', DISTANCE.worthless, message, advice));
  }
  return problems;
}

/** A model that rewrites a file may put something else where it saw a mask. */
export function lostSecrets(edits: readonly Edit[]): Flag[] {
  const isKept = (value: string): boolean => edits.some(({ after }) => after?.includes(value));
  return edits
    .filter(
      ({ path, before }) =>
        before &&
        !findInFile(path, Buffer.from(before))
          .values.filter((value) => before.includes(value))
          .every(isKept),
    )
    .map(({ path }) => ({ code: 'secret-removed', message: 'Removes or changes a secret.', path, line: null }));
}

/** A flag may quote the code of the file that it is about. */
export async function maskFlags(evidence: Evidence, snapshot: Snapshot): Promise<Evidence> {
  const masker = (await secretsOf(snapshot)).masker.fork();
  await learnFiles(masker, snapshot, new Set(evidence.flags.flatMap(({ path }) => path ?? [])));
  return { ...evidence, flags: evidence.flags.map((flag) => ({ ...flag, message: masker.maskKnown(flag.message) })) };
}

/** Tests' names as runs report them. */
export async function maskNames(names: string[], snapshot: Snapshot): Promise<string[]> {
  const { masker } = await secretsOf(snapshot);
  return names.map((name) => masker.mask(name));
}

/** A file that a failing baseline could not open, and that is in the user's folder but was left out as a secret. */
export async function missingCredential(text: string, snapshot: Snapshot): Promise<string | null> {
  const words = new Set(text.match(NOT_FOUND)?.flatMap((line) => line.split(/[\s'"`:,]+/)));
  const paths = [...words].map((word) => posix.normalize(word)).filter((path) => !snapshot.files.has(path));
  for (const path of paths.filter((path) => !malformed(path) && existsSync(join(snapshot.root, path)))) {
    if ((await snapshot.barred(path)) === SECRET) return path;
  }
  return null;
}
