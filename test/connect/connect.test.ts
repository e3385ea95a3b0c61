import * as fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { AGENTS } from '../../main/connect/agents.ts';
import { connect, disconnect, linkOf } from '../../main/connect/connect.ts';
import { installedPath } from '../../main/platform/install.ts';
import { tempFolder, tempHome, writeFiles } from '../support/repo.ts';
import { newUser } from '../support/user.ts';

const CODEX = '.codex/config.toml';
const CURSOR = '.cursor/mcp.json';
const THEIRS = {
  codex: [CODEX, '\ufeff# mine\r\nmodel   = "m" # why\r\n\r\n[mcp_servers.other]\r\ncommand = \'o\''],
  claude: ['.claude.json', '{\n  "n": 12345678901234567890,\n  "mcpServers": {}\n}'],
  cursor: [CURSOR, '\ufeff{"mcpServers":{"other":{"command":"o"}}}\r\n'],
  opencode: ['.config/opencode/opencode.jsonc', '// mine\n{\n\t"theme": "x", /* why */\n}\n'],
};
const NAMES = Object.keys(THEIRS);

afterEach(() => vi.unstubAllEnvs());

function userWith(files = {}) {
  const [own, home] = [tempFolder(), tempHome()];
  writeFiles(own, files);
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, own);
  for (const name of ['CODEX_HOME', 'CLAUDE_CONFIG_DIR', 'XDG_CONFIG_HOME']) vi.stubEnv(name, undefined);
  vi.stubEnv('UNDERSTUDY_HOME', home.dir);
  const read = (path) => fs.readFileSync(join(own, path), 'utf8');
  const entry = (name) => {
    const text = fs.readFileSync(linkOf(name).settings_file, 'utf8').replace('\ufeff', '');
    return AGENTS[name].format.parse(text)[AGENTS[name].table].understudy;
  };
  const all = () => fs.readdirSync(own, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  return { own, home, read, entry, all };
}

test.each(NAMES)('%s: connecting only inserts, is safe to repeat, and is undone to the byte', (name) => {
  const [path, theirs] = THEIRS[name];
  const { home, read, entry } = userWith({ [path]: theirs });
  connect(home, name);
  const connected = read(path);
  const same = [...theirs].findLastIndex((_, index) => connected.startsWith(theirs.slice(0, index + 1))) + 1;
  expect(connected.endsWith(theirs.slice(same))).toBe(true);
  if (theirs.includes('\r\n')) expect(connected).not.toMatch(/[^\r]\n/);

  const { command, args = [], env, environment, timeout, tool_timeout_sec } = entry(name);
  expect([command, args].flat()).toEqual([process.execPath, installedPath('bin', 'understudy.js'), 'mcp']);
  const { UNDERSTUDY_HOME, UNDERSTUDY_WAIT_SECONDS } = env ?? environment;
  expect(UNDERSTUDY_HOME).toBe(home.dir);
  expect(Number(UNDERSTUDY_WAIT_SECONDS)).toBeLessThan(tool_timeout_sec ?? (timeout ?? 60_000) / 1000);

  connect(home, name);
  expect(read(path)).toBe(connected);
  expect(linkOf(name)).toMatchObject({ connected: true, guided: false, problem: null });
  disconnect(home, name);
  disconnect(home, name);
  expect(read(path)).toBe(theirs);
  expect(linkOf(name).connected).toBe(false);
});

test.each(NAMES)('%s: files that were made for it go again on undo', (name) => {
  const { home, all } = userWith();
  connect(home, name, name !== 'cursor');
  connect(home, name);
  expect(linkOf(name)).toMatchObject({ connected: true, guided: name !== 'cursor' });
  disconnect(home, name);
  expect(all()).toEqual([]);
});

test.each(['', '\n'])('a blank file, %j, is left blank', (blank) => {
  const { home, read } = userWith({ [CURSOR]: blank, [CODEX]: blank });
  for (const name of ['cursor', 'codex']) {
    connect(home, name);
    disconnect(home, name);
  }
  expect([read(CURSOR), read(CODEX)]).toEqual([blank, blank]);
});

test('what the user changed in between outlasts a second connect, and an undo', () => {
  const { home, own, read, entry } = userWith();
  connect(home, 'codex');
  const added = 'KEY = "k"\n\n[projects."/p"]\ntrust_level = "trusted"\n';
  writeFiles(own, { [CODEX]: read(CODEX).replace(process.execPath, join(own, 'gone')) + added });
  expect(linkOf('codex').problem).toMatchObject({ code: 'moved' });
  connect(home, 'codex');
  expect(entry('codex')).toMatchObject({ command: process.execPath, env: { KEY: 'k' } });
  disconnect(home, 'codex');
  expect(read(CODEX).trim()).toBe('[projects."/p"]\ntrust_level = "trusted"');
});

test('links and modes are kept, and a new file is private', () => {
  const { home, own, read } = userWith({
    'dotfiles/mcp.json': '{}',
    [CURSOR]: { link: '../dotfiles/mcp.json' },
    [CODEX]: { link: '../dotfiles/new.toml' },
    '.claude.json': '{}',
  });
  fs.chmodSync(join(own, CURSOR), 0o664);
  fs.linkSync(join(own, '.claude.json'), join(own, 'dotfiles/claude.json'));
  for (const name of NAMES) connect(home, name);
  for (const path of ['mcp.json', 'new.toml', 'claude.json']) expect(read(`dotfiles/${path}`)).toContain('understudy');
  expect([CURSOR, CODEX].map((path) => fs.statSync(join(own, path)).mode & 0o777)).toEqual([0o664, 0o600]);
});

test.each([
  ['codex', 'key = "secret\n', 'cannot be parsed at line 1'],
  ['codex', 'mcp_servers = { a = { command = "secret" } }', 'cannot be edited safely'],
  ['codex', Buffer.from('a = "é"', 'utf16le'), 'is not UTF-8'],
  ['cursor', '{\n"a": secret}', 'cannot be parsed at line 2'],
  ['cursor', '[]', 'holds no table'],
  ['cursor', '{"mcpServers": []}', 'not a table'],
])('%s: refuses %j, and touches nothing', (name, content, words) => {
  const [path] = THEIRS[name];
  const { home, own, all } = userWith({ [path]: content });
  expect(() => connect(home, name, name === 'codex')).toThrow(words);
  expect(JSON.stringify(linkOf(name))).not.toContain('secret');
  expect(fs.readFileSync(join(own, path))).toEqual(Buffer.from(content));
  expect(all()).toHaveLength(1);
});

test('guidance goes into the instructions that the agent really reads, and only when asked', () => {
  const files = { '.codex/AGENTS.override.md': 'Mine', '.claude/CLAUDE.md': 'Mine\r\n' };
  const { home, read } = userWith(files);
  const texts = () => Object.keys(files).map(read);
  for (const name of NAMES) connect(home, name);
  expect(texts()).toEqual(Object.values(files));
  for (const name of ['codex', 'claude', 'opencode']) connect(home, name, true);
  expect(texts().map((text) => text.match(/## Delegating/g).length)).toEqual([1, 2]);
  expect(() => connect(home, 'cursor', true)).toThrow('in no file');
  disconnect(home, 'claude');
  connect(home, 'codex', false);
  disconnect(home, 'opencode');
  expect(texts()).toEqual(Object.values(files));
});

test('an empty override is left empty, or it would hide the instructions that Codex reads now', () => {
  const { home, read } = userWith({ '.codex/AGENTS.override.md': '', '.codex/AGENTS.md': 'Mine' });
  connect(home, 'codex', true);
  expect(read('.codex/AGENTS.override.md')).toBe('');
  expect(read('.codex/AGENTS.md')).toMatch(/^Mine\n.*Delegating/s);
});

test('the command connects, offers the guidance, lists and undoes', async () => {
  const { cli, env } = newUser('');
  const { stdout } = await cli(env.HOME, 'connect', 'claude');
  expect(stdout).toContain(`Claude Code is connected in ${join(env.CLAUDE_CONFIG_DIR, '.claude.json')}`);
  expect(stdout).toContain('## Delegating to Understudy');
  const { json } = await cli(env.HOME, 'connect', '--json');
  expect(json.filter(({ connected }) => connected)).toMatchObject([{ agent: 'claude', guided: false }]);
  expect((await cli(env.HOME, 'connect', 'claude', '--undo', '--json')).json.connected).toBe(false);
  expect((await cli(env.HOME, 'connect', 'emacs')).status).toBe(2);
  expect((await cli(env.HOME, 'connect', '--undo')).status).toBe(2);
});
