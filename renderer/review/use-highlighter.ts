import { create } from 'zustand';

export const useHighlighter = create<typeof import('./highlight.ts') | null>(() => null);

/** The diff is drawn plain at once, and coloured when this has loaded. */
export async function loadHighlighter(): Promise<void> {
  useHighlighter.setState(await import('./highlight.ts'), true);
}
