export interface Action {
  /** The accessible name. Scripts rely on several of these, and no other name may contain one of those. */
  label: string;
  /** In the notation of `aria-keyshortcuts`; `Mod` is Command on macOS and Control elsewhere. */
  key: string;
  group: 'Dock' | 'Jobs' | 'Review';
  /** Hard to take back, so the second click of a double click does not count. */
  decisive?: true;
}

/** What buttons and keys both read. A key presses its button, so it works exactly while that button is on screen. */
export const ACTIONS = {
  expand: { label: 'Expand', key: 'E', group: 'Dock' },
  collapse: { label: 'Collapse', key: 'E', group: 'Dock' },
  back: { label: 'Back', key: 'Escape', group: 'Dock' },
  help: { label: 'Keyboard shortcuts', key: '?', group: 'Dock' },
  newTask: { label: 'New task', key: 'N', group: 'Jobs' },
  search: { label: 'Search jobs', key: '/', group: 'Jobs' },
  pause: { label: 'Pause queue', key: 'P', group: 'Jobs' },
  resume: { label: 'Resume queue', key: 'P', group: 'Jobs' },
  cancel: { label: 'Cancel job', key: 'Mod+.', group: 'Jobs', decisive: true },
  retry: { label: 'Retry', key: 'Shift+R', group: 'Jobs', decisive: true },
  edit: { label: 'Edit and resubmit', key: 'Shift+E', group: 'Jobs' },
  branch: { label: 'Make a branch…', key: 'Shift+M', group: 'Jobs' },
  acceptAndApply: { label: 'Accept and apply', key: 'Mod+Enter', group: 'Review', decisive: true },
  acceptOnly: { label: 'Accept only', key: 'Mod+Shift+Enter', group: 'Review', decisive: true },
  acceptAndCommit: { label: 'Accept and commit', key: 'Mod+Alt+Enter', group: 'Review', decisive: true },
  reject: { label: 'Reject', key: 'Mod+Backspace', group: 'Review', decisive: true },
  reopen: { label: 'Reopen', key: 'Shift+O', group: 'Review', decisive: true },
  note: { label: 'Note', key: 'C', group: 'Review' },
  sendBack: { label: 'Send back', key: 'Shift+B', group: 'Review', decisive: true },
  apply: { label: 'Apply', key: 'Shift+A', group: 'Review', decisive: true },
  commit: { label: 'Commit', key: 'Shift+C', group: 'Review', decisive: true },
  undo: { label: 'Undo', key: 'Mod+Z', group: 'Review', decisive: true },
  nextJob: { label: 'Next to review', key: 'J', group: 'Review', decisive: true },
  find: { label: 'Find in the diff', key: 'Mod+F', group: 'Review' },
  comment: { label: 'Choose a line to comment on', key: 'L', group: 'Review' },
  editFile: { label: 'Open in the editor', key: 'O', group: 'Review' },
  layout: { label: 'Side by side', key: 'S', group: 'Review' },
  previousFile: { label: 'Previous file', key: '[', group: 'Review' },
  nextFile: { label: 'Next file', key: ']', group: 'Review' },
} as const satisfies Record<string, Action>;

export type ActionName = keyof typeof ACTIONS;

/** These work from any program. The shell holds their keys, which can be changed. */
export const GLOBAL_SHORTCUTS = { toggle: 'Show or hide the dock', cancel: 'Stop the running job' };
