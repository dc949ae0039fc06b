import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.ts';

export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/upgrade/*.test.ts'],
    globalSetup: ['packages/testing/src/global-setup.ts', 'test/upgrade/release.ts'],
  },
});
