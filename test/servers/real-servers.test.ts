import { describe } from 'vitest';
import { SHORT_LEASE } from '../behaviour/recado.ts';
import { behaviour } from '../behaviour/suite.ts';

describe('on real servers', () => behaviour('real servers', SHORT_LEASE));
