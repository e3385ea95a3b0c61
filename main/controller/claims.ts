// A store that is new, another home's or an older copy does not know all the jobs that keep files in this home.
import { randomBytes } from 'node:crypto';
import type { JobEvent } from '../../shared/events.ts';
import type { Services } from '../job/services.ts';
import { FIRST_STORE } from '../repo/claims.ts';

/** These change what a job needs, and are on the disk before anyone hears of them. */
const CLAIMING: JobEvent['type'][] = ['submitted', 'ended', 'reviewed', 'integrated'];

/** A store from before there were claims is this home's if each of its jobs finds its files here. */
function isFirstStore({ store, repos }: Services): boolean {
  const ids = store.jobs.allIds();
  const findsItsFiles = (id: string): boolean => {
    const { contract, work } = store.jobs.get(id);
    const changes = work.candidate?.changes ?? [];
    return work.expired || repos.has({ snapshots: changes.length > 0 ? [] : [contract.snapshot], changes });
  };
  return ids.length > 0 && ids.every(findsItsFiles);
}

/** Has the store claim the home's copies, from now on. */
export function claimCopies(services: Services): void {
  const { store, repos, journal } = services;
  const claims = repos.claims.all();
  const { name: stored, seq } = store.events.position();
  const known = stored ?? (isFirstStore(services) ? FIRST_STORE : null);
  // An older copy goes on under a new name, or it would pass for the newer one once it had caught up.
  const name = known === null || (claims.get(known) ?? 0) > seq ? randomBytes(8).toString('hex') : known;
  if (name !== stored) store.events.rename(name);

  const claim = (upTo: number): void => {
    try {
      repos.claims.set(name, upTo);
    } catch (error) {
      // What was recorded stands all the same, and the next event claims it too.
      console.error(error);
    }
  };
  if (seq > 0) claim(seq);
  journal.listen((push) => {
    if (push.type === 'event' && CLAIMING.includes(push.event.type)) claim(push.event.seq);
  });
}

/** The files of claims that this store cannot answer for. While there is one, nothing may be freed. */
export function otherClaims({ store, repos }: Services): string[] {
  const { name, seq } = store.events.position();
  const others = [...repos.claims.all()].filter(([other, upTo]) => other !== name || upTo > seq);
  return others.map(([other]) => repos.claims.locate(other));
}
