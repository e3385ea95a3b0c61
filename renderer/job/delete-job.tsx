import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Receipt } from '../../shared/receipt.ts';
import { BY_DOCK, call } from '../state/bridge.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { lastName } from '../ui/text.tsx';

export function DeleteJob({ job }: { job: Receipt }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const isApplied = job.integration === 'applied';
  const close = (): void => setAsking(false);
  function remove(): Promise<unknown> {
    close();
    return call('delete', { ids: [job.id], by: BY_DOCK, anyway: isApplied });
  }
  return (
    <div className="row">
      <Button icon={Trash2} label="Delete job" onPress={() => setAsking(true)} />
      {isAsking && (
        <Dialog title="Delete this job?" onClose={close}>
          <div className="write-question">
            <p>
              Its record, its timeline and its changes are erased for good.{' '}
              {isApplied
                ? `The change stays in ${lastName(job.repo)}, and can no longer be undone.`
                : `Nothing in ${lastName(job.repo)} changes.`}
            </p>
            <div className="row">
              <Button label="Keep it" onPress={close} />
              <Button decisive label="Delete for good" onPress={remove} />
            </div>
          </div>
        </Dialog>
      )}
    </div>
  );
}
