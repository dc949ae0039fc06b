// Ingest's answers to the dashboard, and what it does on an operator's behalf.
import { type DashboardQuery, type Minute, Refusal, sessionKey } from '@recado/contracts';
import { type QueryHandlers, sql } from '@recado/platform';
import { acceptInput, acceptReply, control } from '../inputs/accept.ts';
import type { Ingest } from '../inputs/order.ts';
import { retryMessage } from '../inputs/retries.ts';
import { exportUser } from '../users/export.ts';
import { eraseUser, present } from '../users/generations.ts';
import { pendingApprovals } from '../waits/calls.ts';
import { answerWait, waitOf } from '../waits/end.ts';

const MAX_EXPORT_MIB = 32;

export function dashboardQueries(apps: string[], context: Ingest): QueryHandlers<'ingest', DashboardQuery> {
  const { db } = context;
  return {
    'apps.list': async () => apps,

    'messages.perMinute': ({ since }) =>
      db.all<Minute>(sql`
        select
          received_at / 60000 * 60000 as start,
          count(*) as messages,
          count(*) filter (where status = 'failed') as failed,
          sum(input_tokens)::bigint as input_tokens,
          sum(output_tokens)::bigint as output_tokens
        from ingest_messages where received_at >= ${since} group by 1 order by 1`),

    async 'messages.countPending'(ids) {
      const { count } = await db.one<{ count: number }>(sql`
        select count(*) as count from ingest_messages where session = ${sessionKey(ids)} and outcome is null`);
      return count;
    },

    async 'message.send'({ id, text, ...ids }) {
      if (!apps.includes(ids.app))
        throw new Refusal('unknown-app', `There is no app named "${ids.app}" in the config.`);
      await acceptInput(context, ids, { kind: 'message', messageId: id, parts: [{ text }] });
      return {};
    },

    async 'message.retry'({ id, ...ids }) {
      await retryMessage(context, ids, id);
      return {};
    },

    async 'reply.send'({ id, text, author, ...ids }) {
      await acceptReply(context, ids, { messageId: id, text, author });
      return {};
    },

    'approvals.list': () => pendingApprovals(db),

    async 'approval.decide'({ app, id, ...decision }) {
      await answerWait(context, await waitOf(context, app, 'approval', id), { decision });
      return {};
    },

    async 'session.control'({ control: kind, ...ids }) {
      await control(context, ids, kind);
      return {};
    },

    'user.present': (ids) => present(context, ids),

    async 'user.export'(ids) {
      let document = '';
      for await (const piece of await exportUser(context, await present(context, ids))) {
        document += piece;
        if (document.length > MAX_EXPORT_MIB * 2 ** 20) {
          throw new Refusal(
            'too-large',
            `This export is larger than ${MAX_EXPORT_MIB} MiB. Use "recado export", which streams it.`,
          );
        }
      }
      return document;
    },

    async 'user.erase'(ids) {
      await eraseUser(context, ids);
      return {};
    },
  };
}
