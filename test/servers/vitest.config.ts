import { defineConfig } from 'vitest/config';
import { common } from '../../vitest.config.ts';

// These files wait more than the quick ones do, for leases, deadlines and browsers.
export default defineConfig({ test: { ...common, maxWorkers: 4, include: ['test/servers/*.test.ts'] } });
