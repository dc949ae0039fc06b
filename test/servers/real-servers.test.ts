import { describe } from 'vitest';
import { behaviour } from '../behaviour/suite.ts';

describe('on real servers', () => behaviour('real servers'));
