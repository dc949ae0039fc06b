import { describe } from 'vitest';
import { channels } from '../channels/all.ts';

describe('on real servers', () => channels('real servers'));
