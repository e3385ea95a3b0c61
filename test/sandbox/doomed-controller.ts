// Runs one command in a sandbox and sends its result, unless it is killed first.
import { createRepos } from '../../main/repo/index.ts';
import { createSandboxes } from '../../main/sandbox/index.ts';

const { home, plan, root, command, timeoutMs = 60_000 } = JSON.parse(process.argv[2] ?? '');
const { signal } = new AbortController();
const snapshot = await createRepos(home).snapshot(root, { includeIgnored: [] });
const sandboxes = createSandboxes(home);
const sandbox = await sandboxes.open(plan, snapshot, () => {}, signal);
const commands = [{ argv: ['sh', '-c', command], env: {} }];
const { results } = await sandbox.run(
  { overlay: new Map(), commands, aux: {}, collect: [], witness: [], timeoutMs },
  signal,
);
await sandboxes.close();
process.send?.(results[0]);
