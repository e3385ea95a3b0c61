/** Gives what `make` gave for an equal key before. */
export type Memo = <T>(key: unknown[], make: () => T) => T;

export function newMemo(): Memo {
  const made = new Map<string, unknown>();
  return <T>(key: unknown[], make: () => T): T => {
    const name = JSON.stringify(key);
    if (!made.has(name)) made.set(name, make());
    return made.get(name) as T;
  };
}
