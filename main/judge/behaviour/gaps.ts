// What a comparison did not see, so that its silence is never taken for a clean result.
import { listNames } from '../runs/wording.ts';

const MOST_NAMED = 3;
const named = (names: string[]): string => listNames([...new Set(names)], MOST_NAMED);

export const gaps = {
  unread: (paths: string[]) =>
    `Side effects were not looked for in ${named(paths)}: calls are compared in Python, JavaScript and TypeScript.`,
  unused: (constants: string[]) => `The uses of ${named(constants)} in other files were not compared.`,
  unpaired: (functions: string[]) => `No call of ${named(functions)} could be matched with one on the old code.`,
  blind: () => 'The checks do not name their tests, so what was meant cannot be told from what was not.',
  narrowed: () => 'Calls were compared only in the test files that name the changed code.',
  cut: () => 'The time for comparing calls ran out before the last tests.',
  upset: () => 'Not all tests ran as usual while their calls were recorded, so some may be missing.',
  unconfirmed: () => 'Some calls differed, and could not be made again to rule out chance.',
  failed: (why: string) => `Side effects were not looked for: ${why}`,
};
