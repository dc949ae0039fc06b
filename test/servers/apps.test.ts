import { hasServers } from '@recado/testing';
import { describe } from 'vitest';
import { apps } from '../apps/suite.ts';

describe.skipIf(!hasServers)('on separate workers', () =>
  apps('real servers', { processes: [['ingest'], ['agent'], ['memory', 'embedding', 'reports']] }),
);
