import type { ModelInfo } from '../../shared/models.ts';

const FITS = ['fits', null, 'tight'];

/** Among models that a server offers: one that is loaded, then one made for code, then the largest. */
function byMerit(a: ModelInfo, b: ModelInfo): number {
  const rank = ({ state, model }: ModelInfo): number =>
    2 * Number(state === 'loaded') + Number(/cod|devstral/i.test(model));
  return FITS.indexOf(a.fit) - FITS.indexOf(b.fit) || rank(b) - rank(a) || (b.size_bytes ?? 0) - (a.size_bytes ?? 0);
}

/**
 * The model for a job when nothing names one: the first that the user configured, else the best on a running server,
 * else the ablest downloaded one, else the ablest download that fits with headroom. The catalogue comes ablest first.
 */
export function chooseAutomatically(models: ModelInfo[], wasRefused: (name: string) => boolean): ModelInfo | undefined {
  const usable = models.filter(({ fit, state }) => fit !== 'too-large' && state !== 'unreachable');
  const catalogue = usable.filter(({ source }) => source === 'catalogue');
  const downloaded = catalogue.filter(({ state }) => state !== 'not-downloaded');
  const offered = catalogue.filter(({ name }) => !wasRefused(name));
  const fits = ({ fit }: ModelInfo): boolean => fit === 'fits';
  return (
    models.find(({ source }) => source === 'configured') ??
    usable.filter(({ source }) => source === 'found').sort(byMerit)[0] ??
    downloaded.find(fits) ??
    downloaded.at(-1) ??
    offered.find(fits) ??
    offered.at(-1)
  );
}
