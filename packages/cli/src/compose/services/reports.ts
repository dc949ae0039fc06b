import { reportsService } from '@recado/reports';
import type { Prepared } from '../setup.ts';

export const prepare = async (): Promise<Prepared<'reports'>> => ({ definition: reportsService() });
