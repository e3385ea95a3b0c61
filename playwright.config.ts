import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // These drive an X display, or the Linux package.
  testIgnore: process.platform === 'linux' ? [] : '*.linux.spec.ts',
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
