import { describe } from 'vitest';
import { behaviour } from '../behaviour/suite.ts';

describe('on one Postgres', () => behaviour('one Postgres'));
