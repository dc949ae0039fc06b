// For check.sh, which installs what these tests need.
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const adk = fileURLToPath(new URL('.check/node_modules/@google/adk/dist/esm/index.js', import.meta.url));

export default defineConfig({
  resolve: { alias: { '@google/adk': adk } },
  test: { include: ['clients/test/*.test.ts'], testTimeout: 300_000, hookTimeout: 120_000, maxWorkers: 2 },
});
