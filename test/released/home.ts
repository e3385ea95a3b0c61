import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import { block } from '../support/example.ts';
import { git, tempFolder } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';

/** Rewrites columns of a store, past its triggers, and leaves its schema as it was. */
function rewrite(file: string, columns: string[], moved: (text: string) => string) {
  const db = new Sqlite(file).function('moved', moved);
  const triggers = db.prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'").all();
  for (const { name } of triggers) db.exec(`DROP TRIGGER ${name}`);
  for (const [table, name] of columns.map((column) => column.split('.')))
    db.exec(`UPDATE ${table} SET ${name} = moved(${name})`);
  for (const { sql } of triggers) db.exec(sql);
  db.close();
}

/**
 * A user whose home was filled by the release, with what its command line `said` of it. Only the folder and the
 * model's port are changed, to ones of this test.
 */
export async function releasedHome(config = 'retention_days = 36500') {
  const model = await startScriptedModel([block('queued.py', '    return 0', '    return 1')]);
  const user = newUser(`${config}\ndefault_model = "scripted"\n${model.profile()}`);
  onTestFinished(() => user.stop().then(model.stop));

  const root = tempFolder();
  execFileSync('tar', ['-xzf', join(import.meta.dirname, '39a53dc.tar.gz'), '-C', root]);
  const said = readFileSync(join(root, 'said.json'), 'utf8');
  const { url } = JSON.parse(said);
  const moved = (text: string) => text.replaceAll('/tmp/released', root).replaceAll(url, model.url);
  rewrite(join(root, 'home/store.db'), ['jobs.receipt', 'jobs.contract', 'events.body', 'settings.value'], moved);
  rewrite(join(root, 'home/usage.db'), ['parts.project'], moved);
  cpSync(join(root, 'home'), user.home.dir, { recursive: true });

  const repo = join(root, 'repo');
  git(repo, 'init', '--quiet', '--template=');
  const cli = (...args: string[]) => user.cli(repo, ...args);
  return {
    user,
    cli,
    json: async (...args: string[]) => (await cli(...args, '--json')).json,
    said: JSON.parse(moved(said)),
    suite: join(root, 'suite'),
    campaign: join(root, 'campaign'),
    /** What the module of the job with this name returns now. */
    returned: (name: string) => Number(/return (\d)/.exec(readFileSync(join(repo, `${name}.py`), 'utf8'))[1]),
  };
}
