import { describe } from 'vitest';
import { reports } from './reports/suite.ts';

describe('embedded', () => void reports('embedded'));
