import { hasServers } from '@recado/testing';
import { describe } from 'vitest';
import { behaviour } from './behaviour/suite.ts';

describe.skipIf(!hasServers)('on real servers', () => behaviour('real servers'));
