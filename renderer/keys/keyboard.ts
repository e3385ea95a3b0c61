import { askShell, dismissNotice, goBack, perform, useDock } from '../state/dock.ts';
import { chordOf } from './chords.ts';

function isTyping(target: EventTarget | null): target is HTMLElement {
  return target instanceof HTMLElement && target.matches('textarea, select, input:not([type=radio], [type=checkbox])');
}

export function isDialogOpen(): boolean {
  return document.querySelector('dialog[open]') !== null;
}

function backOut(): void {
  const { notice, route } = useDock.getState();
  if (notice) dismissNotice();
  else if (route.view !== 'jobs') goBack();
  else void perform(() => askShell({ type: 'hide' }));
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return;
  const typing = isTyping(event.target);
  if (event.repeat) {
    // A held Enter would go on to press whichever button takes the place of the one that it was meant for.
    if (event.key === 'Enter' && !typing) event.preventDefault();
    return;
  }
  if (isDialogOpen()) return;
  if (typing) {
    if (event.key === 'Escape') (event.target as HTMLElement).blur();
    return;
  }

  const chord = chordOf(event);
  const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(chord)}"]`);
  if (chord === 'Escape') backOut();
  else if (isTyping(control)) control.focus();
  else if (control) (control as HTMLElement).click();
  // A decision's key with nothing to decide must not press whatever has the focus instead.
  else if (!chord.endsWith('+Enter')) return;
  event.preventDefault();
}

/** A key presses the control that declares it, so no key can act on something that is not on screen. */
export function listenToKeys(): void {
  window.addEventListener('keydown', onKeyDown);
}
