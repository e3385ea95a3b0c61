export function splitPair(pair: string): [string, string] {
  const [key, value] = pair.split('=');
  return [key, value];
}
