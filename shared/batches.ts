export const batchRequests = {};

export type BatchResults = Record<never, never>;
