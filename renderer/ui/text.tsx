import type { ReactNode } from 'react';
import { inDock } from '../../shared/dock-words.ts';
import { reveal } from '../../shared/format.ts';

/** One of Understudy's own messages, in which backquotes mark what to type. */
export function Prose({ text }: { text: string }): ReactNode {
  return reveal(inDock(text))
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** What a model or a check wrote, character for character. */
export function Output({ text }: { text: string }): ReactNode {
  return <pre className="output">{reveal(text.replaceAll('\r\n', '\n').trimEnd())}</pre>;
}

export function lastName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
