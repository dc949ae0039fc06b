// Which sessions are behind a figure of a report. The reports service keeps no ids, so the service that measured it is asked.
import { z } from 'zod';
import { Count, Id } from '../ids.ts';
import { Cursor } from './dashboard.ts';

export const AgentFigure = z.enum([
  'conversations',
  'ended',
  'resolved',
  'messages',
  'handoffs',
  'handoffWait',
  'firstReply',
  'failures',
  'tools',
  'toolErrors',
  'approvals',
  'models',
  'unpriced',
]);
export type AgentFigure = z.infer<typeof AgentFigure>;

export const IngestFigure = z.enum(['deliveries', 'feedback']);
export type FigureName = AgentFigure | z.infer<typeof IngestFigure>;

export const CountedFilter = z.object({
  app: Id,
  /** One row of the figure's table, such as a tool, an error's code or a delivery's status. */
  name: Id.optional(),
  channel: Id.optional(),
  cursor: Cursor.optional(),
});

const InPeriod = CountedFilter.extend({
  version: Count.optional(),
  startMs: z.int(),
  endMs: z.int(),
  limit: z.int().positive(),
});

/** Sessions by their keys, each with the time at which it was last counted in the period. The latest is first. */
const CountedSessions = z.array(z.object({ key: z.string(), at: Count }));

export const COUNTED_QUERIES = {
  'session.counted': {
    to: 'agent',
    ask: InPeriod.extend({ figure: AgentFigure }),
    answer: CountedSessions,
  },
  'messages.counted': {
    to: 'ingest',
    ask: InPeriod.extend({ figure: IngestFigure }),
    answer: CountedSessions,
  },
} as const;

export type CountedQuery = keyof typeof COUNTED_QUERIES;
