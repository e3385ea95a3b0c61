import './ui/theme.css';
import './ui/controls.css';
import { type ReactNode, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { Panel } from './frame/panel.tsx';
import { forgetListOnCollapse } from './jobs/list-state.ts';
import { listenToKeys } from './keys/keyboard.ts';
import { connectDock, useDock } from './state/dock.ts';
import { Strip } from './strip/strip.tsx';

function Dock(): ReactNode {
  const size = useDock((dock) => dock.shell?.size);
  const isUsable = useDock((dock) => dock.shell !== null && dock.status !== null);
  useEffect(() => {
    if (isUsable) performance.mark('usable');
  }, [isUsable]);
  return size && (size === 'strip' ? <Strip /> : <Panel />);
}

connectDock();
listenToKeys();
forgetListOnCollapse();
createRoot(document.getElementById('dock') as HTMLElement).render(<Dock />);
