import { expect, it, vi } from 'vitest';
import { Link } from '../../main/app/link.ts';
import { startHost } from '../../main/host.ts';
import { Fault } from '../../shared/fault.ts';
import { tempHome } from '../support/repo.ts';

it('holds a call until the controller is free, and lets go when it is closed', async () => {
  const home = tempHome();
  const other = await startHost(home, 'headless');
  const link = new Link(() => startHost(home, 'dock'));
  const status = link.call('status', {});
  await other?.close();
  expect((await status).host).toBe('dock');

  await link.close();
  const next = await startHost(home, 'headless');
  expect(next).not.toBeNull();
  await next?.close();
});

it('says why it is broken, and recovers at the next call once the cause is mended', async () => {
  const home = tempHome();
  const fault = new Fault('disk-full', 'infrastructure', 'The disk is full.', 'Free some space.');
  const link = new Link(vi.fn(() => startHost(home, 'dock')).mockRejectedValueOnce(fault));
  const heard: unknown[] = [];
  link.on('broken', (reason) => heard.push(reason)).on('push', (push) => heard.push(push));

  await expect(link.call('status', {})).rejects.toBe(fault);
  expect((await link.call('status', {})).host).toBe('dock');
  expect(heard).toEqual([fault.reason, { type: 'reconnected' }]);
  await link.close();
});
