import type { IncomingHttpHeaders } from 'node:http';
import { Fault } from '../../../shared/fault.ts';
import type { NamedSettings } from '../../../shared/models.ts';
import { Busy } from '../busy.ts';
import { contextFull } from '../profile.ts';

type Server = Pick<NamedSettings, 'url' | 'model'>;

/** The message in an error body, whichever way the server nests it. */
export function wordsOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value).trim().slice(0, 500);
  const { error, message } = value as { error?: unknown; message?: unknown };
  return wordsOf(error ?? message ?? JSON.stringify(value));
}

export function modelMissing({ model, url }: Server, remedy: string): Fault {
  return new Fault('model-missing', 'admission', `The server at ${url} has no model named ${model}.`, remedy);
}

/** Too many requests, unavailable, overloaded. */
export function saysBusy(status: unknown): boolean {
  return [429, 503, 529].includes(Number(status));
}

/** `Retry-After` is seconds, or a date by the server's own clock. */
export function retryAfterMs({ 'retry-after': after = '', date = '' }: IncomingHttpHeaders): number {
  const ms = Number.isNaN(Number(after)) ? Date.parse(after) - (Date.parse(date) || Date.now()) : 1000 * Number(after);
  return Number.isFinite(ms) ? Math.max(0, ms) : 0;
}

/** The refusal behind an HTTP error, a `Busy` if waiting might help, or null if trying again might. */
export function refusalIn(
  server: Server,
  status: number,
  words: string,
  headers: IncomingHttpHeaders = {},
): Fault | null {
  const { url, model } = server;
  if (status < 300) return null;
  if (status < 400) {
    const cause = `The server at ${url} redirects elsewhere, and Understudy follows no redirect.`;
    return new Fault('server-redirects', 'admission', cause, "Put the final address in the profile's url.");
  }
  if (status === 401 || status === 403) {
    const remedy = "Name the variable that holds a valid key in the profile's api_key_env.";
    return new Fault('server-denied', 'admission', `The server at ${url} denied access (${status}).`, remedy);
  }
  if (/more system memory|out of memory|insufficient .*(memory|resources)|unable to allocate/i.test(words)) {
    const cause = `${model} does not fit in the server's memory: ${words}`;
    return new Fault('model-too-large', 'admission', cause, 'Choose a smaller model, or lower context in the profile.');
  }
  if (/does not support tools|--enable-auto-tool-choice|requires --jinja/i.test(words)) {
    const cause = `${model} is served without tool support: ${words}`;
    return new Fault(
      'no-tool-support',
      'admission',
      cause,
      'Set edit_form = "blocks" in the profile, and use the native executor.',
    );
  }
  if (/(exceeds?|maximum|longer than|overflows?) .*context|context (length|size|window) .*exceed/i.test(words)) {
    return contextFull(server, words);
  }
  if (status === 404 && /model/i.test(words)) return modelMissing(server, 'Install it there, or correct the profile.');
  // No wait refills an account.
  if (saysBusy(status) && !/insufficient.(quota|credits|balance)|billing/i.test(words)) {
    return new Busy(status, words, retryAfterMs(headers));
  }
  if (status >= 500 || status === 408) return null;
  const cause = `The server at ${url} refused the request (${status}): ${words}`;
  return new Fault('request-refused', 'infrastructure', cause, "Check the profile's backend, url and settings.");
}
