import { describe } from 'vitest';
import { apps } from './apps/suite.ts';

describe('embedded', () => apps('embedded'));
