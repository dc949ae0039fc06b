// What the other services measure for reports, and what reports says back.

import { z } from 'zod';
import type { ServiceName } from '../ids.ts';
import { appKey, Count, Id, keyOf } from '../ids.ts';
import { Measurement } from '../measurements.ts';
import type { FactType } from './define.ts';
import { fact } from './define.ts';

export type MeasuringService = Exclude<ServiceName, 'reports'>;

export const measuredFact = (service: ServiceName): `${MeasuringService}.measured` =>
  `${service as MeasuringService}.measured`;

/** `since` is when the oldest of the measurements was made. They are of many apps, and of no user. */
const Measured = z.object({ since: Count, measurements: z.array(Measurement) });

const measuredBy = (from: MeasuringService): FactType<typeof Measured> => ({
  from,
  schema: Measured,
  route: () => ({ owner: { key: keyOf('measured'), generation: 0 }, lane: keyOf('measured', from) }),
  isBackground: () => true,
});

export const REPORT_FACTS = {
  'ingest.measured': measuredBy('ingest'),
  'agent.measured': measuredBy('agent'),
  'memory.measured': measuredBy('memory'),
  'embedding.measured': measuredBy('embedding'),
  /** It comes again for the same month and budget if the reports service is rebuilt. */
  'budget.reached': fact({
    from: 'reports',
    schema: z.object({ app: Id, month: z.string(), spent: z.number(), monthly: z.number() }),
    route: ({ app }) => ({ owner: { key: appKey(app), generation: 0 }, lane: appKey(app) }),
  }),
};
