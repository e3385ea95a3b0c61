import { splitPair } from './pair.ts';

export function parseQuery(query: string): Record<string, string> {
  return Object.fromEntries(query.split('&').filter(Boolean).map(splitPair));
}
