import { reportsService } from '@recado/reports';
import { billingIn, type Prepared, type Setup } from '../setup.ts';

export async function prepare({ config }: Setup): Promise<Prepared<'reports'>> {
  return { definition: reportsService(billingIn(config)) };
}
