import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { askShell } from '../state/dock.ts';
import { Button } from './button.tsx';

/** It says "Copied" until it loses the focus. */
export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await askShell({ type: 'copy', text });
    setCopied(true);
  }
  return (
    <Button
      look="quiet"
      icon={isCopied ? Check : Copy}
      label={isCopied ? 'Copied' : label}
      onPress={copy}
      onBlur={() => setCopied(false)}
    >
      {isCopied ? 'Copied' : 'Copy'}
    </Button>
  );
}
