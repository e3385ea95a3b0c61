import { readFileSync, statSync } from 'node:fs';
import { createConnection } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../main/api/client.ts';
import { addressFile } from '../../main/api/wire.ts';
import { startHost } from '../../main/host.ts';
import { openHome } from '../../main/platform/home.ts';
import { tempFolder } from '../support/repo.ts';

async function serving(name = 'home') {
  const home = openHome(join(tempFolder(), name));
  const host = await startHost(home, 'headless');
  onTestFinished(() => host.close());
  return { home, host, client: await connect(home), address: readFileSync(addressFile(home), 'utf8') };
}

test.for(['home', 'long'.repeat(40)])('only this user can open the socket (%#)', async (name) => {
  const { client, address } = await serving(name);
  expect([statSync(address).mode & 0o777, statSync(dirname(address)).mode & 0o777]).toEqual([0o600, 0o700]);
  expect((await client.call('status', {})).pid).toBe(process.pid);
});

test('a fault, a push and a long message all cross whole', async () => {
  const { client } = await serving();
  const pushes = [];
  client.onPush((push) => pushes.push(push));
  await client.call('pause', { paused: true });
  expect(pushes).toEqual([{ type: 'changed', what: 'queue' }]);

  const id = 'é\u2028\n'.repeat(100_000);
  await expect(client.call('job', { id })).rejects.toMatchObject({
    reason: { code: 'unknown-job', message: `There is no job "${id}".` },
  });
  await expect(client.call('pause', { paused: 'yes' })).rejects.toThrow('paused must be true or false');
  await expect(client.call('toString', {})).rejects.toThrow('There is no call');
});

test('nonsense ends only the connection that sent it', async () => {
  const { client, address } = await serving();
  await new Promise((resolve) => createConnection(address).once('close', resolve).write('null\n{nonsense\n'));
  expect((await client.call('status', {})).queued).toBe(0);
});

test('a client learns that the controller has gone', async () => {
  const { client, host, home } = await serving();
  await host.close();
  await client.closed;
  await expect(client.call('status', {})).rejects.toThrow('controller stopped');
  expect(await connect(home)).toBeNull();
});
