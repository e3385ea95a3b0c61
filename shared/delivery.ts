export const deliveryRequests = {};

export type DeliveryResults = Record<never, never>;
