// What the dashboard asks about outreaches.
import { z } from 'zod';
import { Delivery, OutreachProgress, OutreachRecipient } from '../deliveries.ts';
import { Count, Id } from '../ids.ts';
import { OfApps } from '../staff.ts';
import { Nothing } from './nothing.ts';

export const OutreachIds = z.object({ app: Id, id: Id });

export const OUTREACH_QUERIES = {
  /** The newest first. */
  'outreach.list': {
    to: 'ingest',
    ask: OfApps.extend({ limit: Count }),
    answer: z.array(OutreachProgress.extend({ app: z.string() })),
  },
  /** In the order of the list. */
  'outreach.recipients': {
    to: 'ingest',
    ask: OutreachIds.extend({ status: Delivery.shape.status, limit: Count }),
    answer: z.array(OutreachRecipient),
  },
  'outreach.stop': { to: 'ingest', ask: OutreachIds, answer: Nothing },
} as const;

export type OutreachQuery = keyof typeof OUTREACH_QUERIES;
