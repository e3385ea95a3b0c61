import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // The specs share one pointer, one keyboard and one tray.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
