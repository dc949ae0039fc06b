import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: [
      '{packages,services}/*/test/**/*.test.ts',
      'test/*.test.ts',
      'examples/{hotel,tutorial}/*.test.ts',
    ],
    globalSetup: 'packages/testing/src/global-setup.ts',
    // Tests wait for conditions. These only end a test that would otherwise wait for ever.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The files that start processes spend much of their time waiting.
    maxWorkers: 3,
  },
});
