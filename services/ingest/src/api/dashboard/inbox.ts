// Ingest's answers to the inbox.
import {
  type ConversationLine,
  type Event,
  type InboxQuery,
  partsOf,
  Refusal,
  type SessionIds,
} from '@recado/contracts';
import { NO_RESERVATION, type QueryHandlers } from '@recado/platform';
import { readLog } from '@recado/platform/http/session-log';
import { findAddress, type Ingest } from '../../inputs/order.ts';
import { withGeneration } from '../../users/generations.ts';
import { sessionApprovals } from '../../waits/calls.ts';
import type { ApiContext } from '../context.ts';
import { listCases } from './cases.ts';
import { fileNameIn, linesOf } from './lines.ts';

export function inboxQueries(
  ingest: Ingest,
  channels: ApiContext['channels'],
): QueryHandlers<'ingest', InboxQuery> {
  const { db, bus } = ingest;

  /** It holds one page at a time, which is a megabyte or one event. */
  async function* eventsOf(ids: SessionIds, after: number, upTo: number): AsyncGenerator<Event> {
    const ref = await withGeneration(ingest, ids);
    for await (const page of readLog(bus, ref, async () => NO_RESERVATION, { after, upTo })) yield* page;
  }

  return {
    'inbox.list': (filter) => listCases(db, filter),

    async 'inbox.case'(ids) {
      const [address, approvals] = await Promise.all([findAddress(db, ids), sessionApprovals(db, ids)]);
      const channel = address && channels.get(ids.app)?.get(address.channel);
      return { channel: address?.channel, window: await channel?.replyWindow?.(db, ids), approvals };
    },

    async 'inbox.lines'({ after, upTo, ...ids }) {
      const lines: ConversationLine[] = [];
      let seq = after;
      for await (const event of eventsOf(ids, after, upTo)) lines.push(...linesOf(event, ++seq));
      return lines;
    },

    async 'inbox.file'({ seq, part, ...ids }) {
      for await (const event of eventsOf(ids, seq - 1, seq)) {
        const { mimeType, data } = (event.author === 'user' && partsOf(event)[part]?.inlineData) || {};
        const type = mimeType?.replace(/;.*/s, '').trim().toLowerCase() ?? '';
        if (data) return { mimeType: type, data, name: fileNameIn(partsOf(event), part)?.toWellFormed() };
      }
      throw new Refusal('not-found', 'This session has no such file.');
    },
  };
}
