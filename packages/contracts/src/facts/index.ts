// A fact is something that happened. One service publishes it, and `../subscriptions.ts` says which services receive it.
// Facts are stored for replay, so a change that old data would not satisfy needs an upcaster.

import { z } from 'zod';
import { Owner, SessionIds } from '../ids.ts';
import { AGENT_FACTS } from './agent.ts';
import { fact } from './define.ts';
import { INGEST_FACTS } from './ingest.ts';
import { MEMORY_FACTS } from './memory.ts';
import { REPORT_FACTS } from './reports.ts';

export type { FactType, Route } from './define.ts';
export { Deleted, Document, eventLane, fetchLane, replyLane } from './ingest.ts';
export { type MeasuringService, measuredFact } from './reports.ts';

export const FACTS = {
  ...INGEST_FACTS,
  ...AGENT_FACTS,
  ...MEMORY_FACTS,
  ...REPORT_FACTS,
  /** What a periodic job has found. It is never published: a service puts it straight into its own inbox. */
  'periodic.due': fact({
    schema: z.object({
      job: z.string(),
      owner: Owner,
      lane: z.string(),
      ...SessionIds.partial().shape,
      isBulk: z.boolean().optional(),
    }),
    route: ({ owner, lane, session }) => ({ owner, lane, session }),
    isBackground: () => true,
  }),
};

type Facts = typeof FACTS;
export type FactName = keyof Facts;
export type FactData<Name extends FactName> = z.infer<Facts[Name]['schema']>;
