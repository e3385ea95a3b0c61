import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Button } from './button.tsx';

/** Modal. Escape and the close button call `onClose`. */
export function Dialog(props: { title: string; onClose(): void; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <div className="dialog-title">
        <h2>{props.title}</h2>
        <Button look="icon" icon={X} label="Close" onPress={() => dialog.current?.close()} />
      </div>
      {props.children}
    </dialog>
  );
}
