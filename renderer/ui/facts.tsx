import type { ReactNode } from 'react';
import { reveal } from '../../shared/format.ts';

/** Labelled values. One that is empty is left out. */
export function Facts({ title, facts }: { title: string; facts: Record<string, ReactNode> }): ReactNode {
  return (
    <section>
      <h3>{title}</h3>
      <dl className="facts">
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{typeof value === 'string' ? reveal(value) : value}</dd>
            </div>
          ))}
      </dl>
    </section>
  );
}
