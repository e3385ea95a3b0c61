import type { Results } from './api.ts';
import type { ModelInfo } from './models.ts';

/** The model that a job gets when it names `override`, or none. A repository's own default is not known here. */
export function chosenModel(known: Results['models'], override?: string): (ModelInfo & { isNamed: boolean }) | null {
  const name = override ?? known.selected ?? known.default;
  const model = known.models.find((each) => (name ? each.name === name : each.automatic));
  return model ? { ...model, isNamed: Boolean(name) } : null;
}
