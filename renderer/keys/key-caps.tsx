import type { ReactNode } from 'react';
import { capsOf } from './chords.ts';

export function KeyCaps({ chord }: { chord: string }): ReactNode {
  if (!chord) return <span className="muted">Off</span>;
  return (
    <span className="key-caps">
      {capsOf(chord).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
