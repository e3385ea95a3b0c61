// Files that no test need load, and that a reply must still not break.
import { parseJson } from '../../platform/json.ts';
import type { Workspace } from '../workspace.ts';

const JSON_FILE = /\.(?:json|ipynb)$/i;
/** These may have comments. */
const LENIENT = /(?:^|\/)(?:[tj]sconfig[^/]*|\.vscode\/.*|\.eslintrc|\.?devcontainer)\.json$/i;

async function parses(workspace: Workspace, path: string): Promise<boolean> {
  return parseJson(new TextDecoder().decode(await workspace.read(path))) !== undefined;
}

export function brokenJson(path: string): string {
  return `${path} would no longer be valid JSON, so it stays as it was.`;
}

/** The files that a reply has left as broken JSON. A new one may be a test's bad input, unless it is a notebook. */
export async function brokenFiles(before: Workspace, after: Workspace): Promise<string[]> {
  const broken: string[] = [];
  for (const path of after.overlay.keys()) {
    if (!JSON_FILE.test(path) || LENIENT.test(path) || !after.has(path) || (await parses(after, path))) continue;
    if (before.has(path) ? await parses(before, path) : path.endsWith('.ipynb')) broken.push(path);
  }
  return broken;
}
