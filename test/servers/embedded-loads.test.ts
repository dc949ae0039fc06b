import { describe } from 'vitest';
import { behaviour } from '../behaviour/suite.ts';

describe('embedded', () => behaviour('embedded', ['loads']));
