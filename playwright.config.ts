import { defineConfig } from '@playwright/test';
import { ISOLATION } from './test/support/isolation.ts';
import { WORKERS } from './test/support/workers.ts';

const isLinux = process.platform === 'linux';
Object.assign(process.env, ISOLATION);

export default defineConfig({
  testDir: 'e2e',
  // These drive an X display, or the Linux package.
  testIgnore: isLinux ? [] : '*.linux.spec.ts',
  // Only on Linux does each test have a display, and so a keyboard, to itself.
  workers: isLinux ? WORKERS : 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
