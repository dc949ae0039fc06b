import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.ts';

export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/upgrade/*.test.ts'],
    // One hook starts a release, stores everything with it, and upgrades.
    hookTimeout: 300_000,
    // All files at once: much of their time is spent waiting for the leases of killed processes.
    maxWorkers: 6,
    globalSetup: ['packages/testing/src/global-setup.ts', 'test/upgrade/releases.ts'],
  },
});
