import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Change } from '../../shared/candidate.ts';
import { Fault } from '../../shared/fault.ts';
import { badPath } from './candidates.ts';
import { Checkout } from './checkout.ts';
import { codeOf, flush, fs, loadJson, namesIn, saveJson } from './disk.ts';
import type { Objects } from './objects.ts';
import { foldersOf, malformed } from './paths.ts';
import { Traces } from './traces.ts';

interface Journal {
  root: string;
  key: string;
  token: string;
  changes: Change[];
}

/** Deletions go first, since a new file may take the place of a folder, or of its name in another letter case. */
function inOrder(changes: Change[]): Change[] {
  return changes.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null));
}

/** Those that can be judged before the deletions have made room. */
function independent(changes: Change[]): Change[] {
  const deleted = new Set(changes.filter(({ after }) => !after).map(({ path }) => path.toLowerCase()));
  const emptied = new Set([...deleted].flatMap(foldersOf));
  return changes.filter((change) => {
    const path = change.path.toLowerCase();
    return change.before || !(emptied.has(path) || [path, ...foldersOf(path)].some((name) => deleted.has(name)));
  });
}

function explain(error: unknown, path: string): unknown {
  const code = codeOf(error);
  if (!code || code === 'ENOSPC') return error;
  const remedy = 'Make it and its folder writable, close programs that hold it, and try again.';
  return new Fault('write-failed', 'infrastructure', `${path} cannot be written (${code}).`, remedy);
}

/**
 * Changes working trees all or nothing. A journal is on disk before the first byte changes and until the caller has
 * recorded the outcome. It is all synchronous, so nothing else of ours can come between.
 */
export class Writer {
  readonly #objects: Objects;
  readonly #journals: string;
  readonly #traces: string;

  constructor(dir: string, objects: Objects) {
    this.#objects = objects;
    this.#journals = join(dir, 'journals');
    this.#traces = join(dir, 'traces.json');
  }

  /** The bytes of both sides must have been secured. */
  write(root: string, changes: Change[], key: string, record: () => void): void {
    for (const { path } of changes) {
      const flaw = malformed(path);
      if (flaw) throw badPath(path, flaw);
    }
    const journal: Journal = { root, key, token: randomUUID(), changes: inOrder(changes) };
    const traces = new Traces(this.#traces);
    const checkout = new Checkout(this.#objects, traces, root, journal.token);
    for (const change of independent(changes)) checkout.expect(change);
    traces.note(root, changes);
    const file = join(this.#journals, `${journal.token}.json`);
    saveJson(file, journal);
    let done = 0;
    try {
      for (const change of journal.changes) {
        try {
          checkout.change(change);
        } catch (error) {
          throw explain(error, change.path);
        }
        done++;
      }
      checkout.flush(changes);
      record();
    } catch (error) {
      // The file in conflict is the user's, even if it happens to hold what we meant to write.
      this.#rollBack(journal, error instanceof Fault && error.reason.code === 'conflict' ? done : done + 1);
      fs.rmSync(file);
      throw error;
    }
    fs.rmSync(file);
    flush(this.#journals);
  }

  recover(wasRecorded: (key: string) => boolean): void {
    for (const name of namesIn(this.#journals)) {
      const file = join(this.#journals, name);
      const journal = name.endsWith('.json') ? loadJson<Journal>(file) : null;
      if (journal && !wasRecorded(journal.key)) this.#rollBack(journal, journal.changes.length);
      fs.rmSync(file);
    }
  }

  /** Forgets what only other changes need. Returns these, and those that `recover` has yet to roll back. */
  keepOnly(changes: Change[]): Change[] {
    const names = namesIn(this.#journals).filter((name) => name.endsWith('.json'));
    const kept = [...changes, ...names.flatMap((name) => loadJson<Journal>(join(this.#journals, name))?.changes ?? [])];
    new Traces(this.#traces).keepOnly(kept);
    return kept;
  }

  /** Puts back each of the first `count` files that still is as we wrote it. One edited since stays as it is. */
  #rollBack({ root, token, changes }: Journal, count: number): void {
    const checkout = new Checkout(this.#objects, new Traces(this.#traces), root, token);
    if (!fs.existsSync(root)) return;
    for (const { path } of changes) checkout.tidy(path);
    for (const { path, before, after } of changes.slice(0, count).reverse()) {
      try {
        if (checkout.holds(path, after)) checkout.change({ path, before: after, after: before });
      } catch (error) {
        const cause = `${join(root, path)} could not be put back after an unfinished apply (${codeOf(error) ?? error}).`;
        throw new Fault('rollback-failed', 'infrastructure', cause, 'Remove the cause, then restart Understudy.');
      }
    }
    checkout.flush(changes);
  }
}
