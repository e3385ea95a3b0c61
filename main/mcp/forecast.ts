import type { Call, Params } from '../../shared/api.ts';
import { reasonOf } from '../../shared/fault.ts';
import { forecastText } from '../../shared/forecast.ts';
import type { Receipt } from '../../shared/receipt.ts';

type Forecaster = (of: Params<'forecast'>) => Promise<string>;

/** Gives a forecast in a line. The jobs of a batch are mostly alike, so each question is asked once. */
export function forecaster(call: Call): Forecaster {
  const asked = new Map<string, Promise<string>>();
  return (of) => {
    const question = JSON.stringify(of);
    const line = asked.get(question) ?? call('forecast', of).then(forecastText);
    asked.set(question, line);
    return line;
  };
}

/** The job is queued by now, so no failure here may keep its id from the supervisor. */
export async function forecastOf({ lane, model, kind }: Receipt, forecast: Forecaster): Promise<string | undefined> {
  if (lane !== 'implementation' || !model) return undefined;
  return forecast({ model: model.name, kind: kind ?? undefined }).catch(
    (error: unknown) => `No forecast: ${reasonOf(error).message}`,
  );
}
