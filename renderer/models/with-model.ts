import { create } from 'zustand';
import type { Results } from '../../shared/api.ts';
import { chosenModel } from '../../shared/chosen-model.ts';
import { type Reason, reasonOf } from '../../shared/fault.ts';
import type { ModelInfo } from '../../shared/models.ts';
import { call } from '../state/bridge.ts';

type Start = (model: string | undefined) => Promise<void>;

/** A job, or a selection, that cannot start until a model is downloaded. */
interface Offer {
  /** Null when none is left to offer. */
  model: ModelInfo | null;
  /** Why the last download failed. */
  problem: Reason | null;
  /** Whether the job, or some setting, names a model, so that a replacement must be named too. */
  isNamed: boolean;
  override: string | undefined;
  start: Start;
}

export const useOffer = create<{ offer: Offer | null }>(() => ({ offer: null }));

/** The model that is offered in place of one that the hub refused. */
function successor({ models }: Results['models'], refused: string): ModelInfo | null {
  return (
    models.find(({ name, automatic, state }) => automatic && state === 'not-downloaded' && name !== refused) ?? null
  );
}

/** Calls `start`. If its model is yet to be downloaded, offers that, and calls it again afterwards. */
export async function withModel(override: string | undefined, start: Start): Promise<void> {
  try {
    await start(override);
  } catch (error) {
    if (reasonOf(error).code !== 'model-not-downloaded') throw error;
    const model = chosenModel(await call('models', {}), override);
    if (model?.state !== 'not-downloaded') throw error;
    useOffer.setState({ offer: { model, problem: null, isNamed: model.isNamed, override, start } });
  }
}

export async function takeOffer(offer: Offer, { name }: ModelInfo): Promise<void> {
  const isOpen = (): boolean => useOffer.getState().offer === offer;
  try {
    await call('downloadModel', { name });
  } catch (error) {
    const problem = reasonOf(error);
    const model = problem.code === 'download-refused' ? successor(await call('models', {}), name) : offer.model;
    const override = offer.isNamed && model !== offer.model ? model?.name : offer.override;
    if (isOpen()) useOffer.setState({ offer: { ...offer, model, problem, override } });
    return;
  }
  if (!isOpen()) return;
  useOffer.setState({ offer: null });
  await offer.start(offer.override);
}
