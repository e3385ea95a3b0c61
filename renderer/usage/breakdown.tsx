import { type ReactNode, useState } from 'react';
import { formatCount, reveal } from '../../shared/format.ts';
import { groupName, tokensOf } from '../../shared/ledger.ts';
import type { Dimension, Ledger } from '../../shared/usage.ts';
import { Choice } from '../ui/choice.tsx';
import { lastName } from '../ui/text.tsx';
import { compactCount } from './series.ts';

const DIMENSIONS = { outcome: 'Outcome', account: 'Account', project: 'Project', model: 'Model', day: 'Day' };
const SIDES = ['local', 'cloud'] as const;

export function Breakdown({ ledger }: { ledger: Ledger }): ReactNode {
  const [by, setBy] = useState<Dimension>('outcome');
  const groups = by === 'day' ? ledger.by.day.toReversed() : ledger.by[by];
  if (groups.length === 0) return null;
  return (
    <section className="stack">
      <Choice<Dimension> label="Tokens by" options={DIMENSIONS} value={by} onChange={setBy} />
      <table className="counters breakdown" aria-label={`Tokens by ${by}`}>
        <thead>
          <tr>
            <th className="caption">{DIMENSIONS[by]}</th>
            <th className="caption">Local</th>
            <th className="caption">Cloud</th>
          </tr>
        </thead>
        <tbody>
          {groups.map((group) => {
            const name = reveal(groupName(by, group.key));
            return (
              <tr key={group.key}>
                <th scope="row" className="truncate" title={name}>
                  {by === 'project' ? lastName(name) : name}
                </th>
                {SIDES.map((side) => {
                  const tokens = tokensOf(group[side]);
                  return (
                    <td key={side} title={formatCount(tokens)}>
                      {compactCount(tokens)}
                      {tokens ? (
                        <i
                          className={side}
                          style={{ width: `${(90 * tokens) / (tokensOf(ledger[side]) ?? tokens)}%` }}
                        />
                      ) : null}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
