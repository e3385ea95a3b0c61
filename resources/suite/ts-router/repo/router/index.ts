import { fit } from './pattern.ts';

export function match(routes: string[], path: string): { route: string; params: Record<string, string> } | null {
  for (const route of routes) {
    const params = fit(route, path);
    if (params) return { route, params };
  }
  return null;
}
