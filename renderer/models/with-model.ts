import { create } from 'zustand';
import type { Results } from '../../shared/api.ts';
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

function missing({ models }: Results['models'], name: string | null | undefined): ModelInfo | null {
  return (
    models.find((model) => (name ? model.name === name : model.automatic) && model.state === 'not-downloaded') ?? null
  );
}

/** Calls `start`. If its model is yet to be downloaded, offers that, and calls it again afterwards. */
export async function withModel(override: string | undefined, start: Start): Promise<void> {
  try {
    await start(override);
  } catch (error) {
    if (reasonOf(error).code !== 'model-not-downloaded') throw error;
    const known = await call('models', {});
    const name = override ?? known.selected ?? known.default;
    const model = missing(known, name);
    if (!model) throw error;
    useOffer.setState({ offer: { model, problem: null, isNamed: !model.automatic || Boolean(name), override, start } });
  }
}

export async function takeOffer(offer: Offer, { name }: ModelInfo): Promise<void> {
  const isOpen = (): boolean => useOffer.getState().offer === offer;
  try {
    await call('downloadModel', { name });
  } catch (error) {
    const problem = reasonOf(error);
    const next = problem.code === 'download-refused' ? missing(await call('models', {}), null) : offer.model;
    const model = problem.code === 'download-refused' && next?.name === name ? null : next;
    const override = offer.isNamed && model !== offer.model ? model?.name : offer.override;
    if (isOpen()) useOffer.setState({ offer: { ...offer, model, problem, override } });
    return;
  }
  if (!isOpen()) return;
  useOffer.setState({ offer: null });
  await offer.start(offer.override);
}
