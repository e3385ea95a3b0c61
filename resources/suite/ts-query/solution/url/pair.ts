export function splitPair(pair: string): [string, string] {
  const [key, ...rest] = pair.split('=');
  return [key, decodeURIComponent(rest.join('=').replaceAll('+', ' '))];
}
