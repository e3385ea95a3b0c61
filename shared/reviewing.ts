export const reviewingRequests = {};

export type ReviewingResults = Record<never, never>;
