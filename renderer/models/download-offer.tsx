import './models.css';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatBytes } from '../../shared/format.ts';
import { call } from '../state/bridge.ts';
import { perform, useDock } from '../state/dock.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Problem } from '../ui/problem.tsx';
import { ProgressBar } from '../ui/progress-bar.tsx';
import { Prose } from '../ui/text.tsx';
import { takeOffer, useOffer } from './with-model.ts';

/** Asks before gigabytes are fetched. Closing it cancels the download, and whatever waited for it. */
export function DownloadOffer(): ReactNode {
  const { offer } = useOffer();
  const model = offer?.model;
  const progress = useDock((dock) => model && dock.progress[model.name]);
  if (!offer) return null;

  async function decline(): Promise<void> {
    useOffer.setState({ offer: null });
    if (model) await call('cancelDownload', { name: model.name });
  }

  return (
    <Dialog title="Download a model?" onClose={() => perform(decline)}>
      <div className="offer">
        {offer.problem && <Problem reason={offer.problem} />}
        {model && (
          <>
            <p>
              <span className="strong">{model.name}</span> runs on this machine, in {formatBytes(model.memory_bytes)} of
              memory. It is downloaded once, from Hugging Face.
            </p>
            {model.note && (
              <p className="muted">
                <Prose text={model.note} />
              </p>
            )}
            {progress && <ProgressBar inBytes label={`Download of ${model.name}`} progress={progress} />}
            <div className="row">
              <Button label={progress ? 'Cancel the download' : 'Not now'} onPress={decline} />
              {!progress && (
                <Button
                  look="primary"
                  icon={Download}
                  label={`Download ${formatBytes(model.size_bytes)}`}
                  onPress={() => takeOffer(offer, model)}
                />
              )}
            </div>
          </>
        )}
      </div>
    </Dialog>
  );
}
