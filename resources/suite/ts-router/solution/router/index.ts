import { fit } from './pattern.ts';

export function match(routes: string[], path: string): { route: string; params: Record<string, string> } | null {
  const literalsFirst = [...routes].sort((a, b) => Number(a.includes(':')) - Number(b.includes(':')));
  for (const route of literalsFirst) {
    const params = fit(route, path);
    if (params) return { route, params };
  }
  return null;
}
