import * as z from 'zod';
import type { Forecast } from './forecast.ts';
import { taskSchema } from './task.ts';

const text = z.string().min(1);

export const usageRequests = {
  /** With no `model`, for the profile that a job in the repository `repo` would get. */
  forecast: z.object({ model: text.optional(), kind: taskSchema.shape.kind, repo: text.optional() }),
};

export interface UsageResults {
  forecast: Forecast;
}
