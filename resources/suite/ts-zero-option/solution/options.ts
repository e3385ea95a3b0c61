export interface Options {
  retries: number;
  colour: boolean;
  prefix: string;
}

export function withDefaults(given: Partial<Options>): Options {
  return {
    retries: given.retries ?? 3,
    colour: given.colour ?? true,
    prefix: given.prefix ?? '> ',
  };
}
