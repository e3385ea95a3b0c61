import './key-help.css';
import type { ReactNode } from 'react';
import { useDock } from '../state/dock.ts';
import { Dialog } from '../ui/dialog.tsx';
import { ACTIONS, type Action, GLOBAL_SHORTCUTS } from './actions.ts';
import { KeyCaps } from './key-caps.tsx';

type Line = Pick<Action, 'label' | 'key'> & { group: string };

/** Keys that belong to no button. */
const MOVES: Line[] = [
  { label: 'Hide, from the job list', key: 'Escape', group: 'Dock' },
  { label: 'Move between jobs', key: '↑+↓', group: 'Jobs' },
  { label: 'Open a job', key: 'Enter', group: 'Jobs' },
  { label: 'Select a job of a batch', key: 'Space', group: 'Jobs' },
];

export function KeyHelp({ tabs, onClose }: { tabs: Pick<Line, 'label' | 'key'>[]; onClose(): void }): ReactNode {
  const shortcuts = useDock((dock) => dock.shell?.shortcuts);
  const lines: Line[] = [
    ...Object.values(ACTIONS),
    ...MOVES,
    ...tabs.map((tab) => ({ ...tab, group: 'Go to' })),
    { label: GLOBAL_SHORTCUTS.toggle, key: shortcuts?.toggle.accelerator ?? '', group: 'From any program' },
    { label: GLOBAL_SHORTCUTS.cancel, key: shortcuts?.cancel.accelerator ?? '', group: 'From any program' },
  ];
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div className="key-help">
        {[...Map.groupBy(lines, (line) => line.group)].map(([group, members]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {members.map(({ label, key }) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    <KeyCaps chord={key} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
