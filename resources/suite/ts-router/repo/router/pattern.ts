/** The parameters, or null when the path does not fit. */
export function fit(pattern: string, path: string): Record<string, string> | null {
  return pattern === path ? {} : null;
}
