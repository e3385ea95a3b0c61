import { Info } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { reveal } from '../../shared/format.ts';
import { importedText } from '../../shared/ledger.ts';
import type { Agreement, Imported } from '../../shared/usage.ts';
import { call } from '../state/bridge.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';

interface Props {
  agreement: Agreement;
  imported: Imported | null;
  onRead(path?: string): Promise<void>;
  onChange(): Promise<void>;
}

const SKIPPED_SHOWN = 3;

function Folders({ folders }: { folders: string[] }): ReactNode {
  return (
    <ul className="folders">
      {folders.map((folder) => (
        <li key={folder}>
          <code>{reveal(folder)}</code>
        </li>
      ))}
    </ul>
  );
}

/** Says exactly what would be read, and from where. */
function Offer({ agreement, onRead, onChange }: Props): ReactNode {
  async function allow(): Promise<void> {
    await call('allowLogs', { folders: agreement.usual_folders });
    await onRead().finally(onChange);
  }
  return (
    <div className="stack">
      <p>
        Understudy can count cloud tokens from the logs of Codex and Claude Code. It keeps counters and identifiers,
        never the conversation.
      </p>
      <Folders folders={agreement.usual_folders} />
      <div className="row">
        <Button look="primary" label="Read these logs" onPress={allow} />
      </div>
    </div>
  );
}

export function LogOffer(props: Props): ReactNode {
  return (
    <div className="callout" role="note">
      <Info />
      <Offer {...props} />
    </div>
  );
}

export function LogSources({ isRead, ...props }: Props & { isRead: boolean }): ReactNode {
  const { agreement, imported, onRead, onChange } = props;
  const [forgetting, setForgetting] = useState(false);
  const isAgreed = agreement.folders.length > 0;

  async function revoke(forget: boolean): Promise<void> {
    await call('revokeLogs', { forget });
    await onChange();
    setForgetting(false);
  }
  async function importFolder(): Promise<void> {
    const folder = await window.understudy.pickFolder();
    if (folder !== null) await onRead(folder);
  }

  return (
    <section className="stack">
      <h2 className="caption">Cloud logs</h2>
      {isAgreed ? <Folders folders={agreement.folders} /> : isRead && <Offer {...props} />}
      <div className="muted small" role="status">
        {isAgreed && !imported && 'Reading…'}
        {imported && (isAgreed || imported.changed > 0) && importedText(imported)}
        {imported?.skipped.slice(0, SKIPPED_SHOWN).map(({ path, why }) => (
          <p key={path}>{reveal(`Skipped ${path}: ${why}`)}</p>
        ))}
      </div>
      <div className="row">
        {isAgreed && <Button label="Stop reading" onPress={() => revoke(false)} />}
        <Button label="Import a folder…" onPress={importFolder} />
        {isRead && <Button label="Forget…" onPress={() => setForgetting(true)} />}
      </div>
      {forgetting && (
        <Dialog title="Forget all cloud usage?" onClose={() => setForgetting(false)}>
          <div className="stack">
            <p>
              This stops reading logs, and deletes the counters and your bindings. The logs themselves are left as they
              are.
            </p>
            <div className="row">
              <Button look="primary" label="Forget it all" decisive onPress={() => revoke(true)} />
            </div>
          </div>
        </Dialog>
      )}
    </section>
  );
}
