import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from 'electron';
import { type Bridge, CHANNELS, type DockPush, type Outcome } from '../shared/bridge.ts';

const bridge: Bridge = {
  call: (method, params) => ipcRenderer.invoke(CHANNELS.call, { method, params }),
  shell: (request) => ipcRenderer.invoke(CHANNELS.shell, request),
  agents: (request) => ipcRenderer.invoke(CHANNELS.agents, request),
  async pickFolder() {
    const picked: Outcome<string | null> = await ipcRenderer.invoke(CHANNELS.pickFolder);
    return picked.ok ? picked.value : null;
  },
  pathOf: (dropped) => webUtils.getPathForFile(dropped),
  onPush(listener) {
    // The event stays on this side: its sender would hand the page all of IPC.
    const forward = (_event: IpcRendererEvent, push: DockPush): void => listener(push);
    ipcRenderer.on(CHANNELS.push, forward);
    return () => void ipcRenderer.off(CHANNELS.push, forward);
  },
};

contextBridge.exposeInMainWorld('understudy', bridge);
