import type { CloudSpend, Spend } from '../../shared/usage.ts';

function known<T>(parts: readonly T[], pick: (part: T) => number | null): number | null {
  const counts = parts.map(pick).filter((count) => count !== null);
  return parts.length > 0 && counts.length === 0 ? null : counts.reduce((sum, count) => sum + count, 0);
}

export function total(parts: readonly Spend[]): Spend {
  return {
    requests: known(parts, (part) => part.requests) ?? 0,
    incomplete_requests: known(parts, (part) => part.incomplete_requests) ?? 0,
    input_tokens: known(parts, (part) => part.input_tokens),
    cached_input_tokens: known(parts, (part) => part.cached_input_tokens),
    output_tokens: known(parts, (part) => part.output_tokens),
  };
}

export function cloudTotal(parts: readonly CloudSpend[]): CloudSpend {
  return {
    ...total(parts),
    cache_write_tokens: known(parts, (part) => part.cache_write_tokens),
    reasoning_tokens: known(parts, (part) => part.reasoning_tokens),
  };
}

/** Every time zone's day starts on a quarter of an hour, so SQL may sum by these and leave days to the calendar. */
export const QUARTER_HOUR_MS = 900_000;
