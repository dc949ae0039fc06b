import { describe } from 'vitest';
import { channels } from './channels/all.ts';

describe('embedded', () => channels('embedded'));
