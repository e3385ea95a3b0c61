// Runs one command in a sandbox and waits to be killed.
import { createRepos } from '../../main/repo/index.ts';
import { createSandboxes } from '../../main/sandbox/index.ts';

const { home, plan, root, command } = JSON.parse(process.argv[2] ?? '');
const { signal } = new AbortController();
const snapshot = await createRepos(home).snapshot(root, { includeIgnored: [] });
const sandbox = await createSandboxes(home).open(plan, snapshot, () => {}, signal);
const commands = [{ argv: command.split(' '), env: {} }];
await sandbox.run({ overlay: new Map(), commands, aux: {}, collect: [], witness: [], timeoutMs: 60_000 }, signal);
