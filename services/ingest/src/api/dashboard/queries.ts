// Ingest's answers to the dashboard, and what it does on an operator's behalf.
import {
  asUnstarted,
  type CountedQuery,
  type DashboardQuery,
  type OpenWait,
  Refusal,
  sessionKey,
  type Unstarted,
  userKey,
} from '@recado/contracts';
import { NO_RESERVATION, type QueryHandlers, type Reservation, sql } from '@recado/platform';
import { cut } from '@recado/text';
import { resolveUser } from '../../identities/store.ts';
import { acceptInput, acceptReply } from '../../inputs/accept.ts';
import { pendingInputs } from '../../inputs/bodies.ts';
import { cancel, control } from '../../inputs/controls.ts';
import { requireFile } from '../../inputs/files.ts';
import { deliveriesIn } from '../../inputs/messages.ts';
import type { Ingest } from '../../inputs/order.ts';
import { retryIfLast, retryMessage, retrySession } from '../../inputs/retries.ts';
import { eraseUser } from '../../users/erase.ts';
import { exportUser } from '../../users/export.ts';
import { withGeneration } from '../../users/generations.ts';
import { pendingApprovals, requireOperators, requireWait } from '../../waits/calls.ts';
import { answerWait } from '../../waits/end.ts';
import { findWaits, isOpen, isPendingApproval, type WaitRow } from '../../waits/store.ts';
import { requireApp } from '../context.ts';
import { findCounted } from './counted.ts';
import { ofSession, perMinute } from './totals.ts';
import { dismissLacking, findLacking, readAnswering } from './unanswered.ts';

const MAX_EXPORT_MIB = 32;
const PENDING_SHOWN = 100;
const TRIGGER_CHARS_SHOWN = 300;

export function dashboardQueries(ingest: Ingest): QueryHandlers<'ingest', DashboardQuery | CountedQuery> {
  const { db } = ingest;

  return {
    'messages.perMinute': ({ since }) => perMinute(db, since),
    'messages.counted': (filter) => findCounted(db, filter),
    'messages.ofSession': (ids) => ofSession(db, ids),
    'messages.deliveries': (ids) => deliveriesIn(db, ids),
    'file.read': ({ id, ...ids }) => requireFile(db, ids, id),
    'messages.answering': (sessions) => readAnswering(ingest, sessions),
    'unanswered.find': (filter) => findLacking(ingest, filter),
    'unanswered.dismiss': (which) => dismissLacking(ingest, which),

    async 'messages.pending'(ids) {
      const shown: Unstarted[] = [];
      for await (const input of pendingInputs(db, ids, PENDING_SHOWN)) shown.push(asUnstarted(input));
      return shown;
    },

    async 'session.retry'(ids) {
      requireApp(ingest, ids.app);
      return retrySession(ingest, ids);
    },

    async 'message.send'({ id, text, ...ids }) {
      requireApp(ingest, ids.app);
      await acceptInput(ingest, ids, { kind: 'message', messageId: id, parts: [{ text }] });
    },

    async 'message.retry'({ id, ...ids }) {
      await retryMessage(ingest, ids, id);
    },

    'message.retryIfLast': async ({ id, ...ids }) => ({ retryId: await retryIfLast(ingest, ids, id) }),

    async 'reply.send'({ id, text, author, attachments, ...ids }) {
      requireApp(ingest, ids.app);
      await acceptReply(ingest, ids, { messageId: id, text, author, attachments });
    },

    'approvals.list': ({ apps }) => pendingApprovals(db, apps),

    async 'approvals.count'({ apps }) {
      const ofApps = apps ? sql`app = any(${apps})` : sql`true`;
      const { count } = await db.one<{ count: number }>(
        sql`select count(*) as count from ingest_waits where ${isPendingApproval()} and ${ofApps}`,
      );
      return count;
    },

    async 'approval.decide'({ app, id, ...decision }) {
      const row = await requireWait(db, app, 'approval', id);
      requireOperators(row);
      await answerWait(ingest, row, { decision });
      return { ...row.ids, isRepeat: row.ended !== undefined };
    },

    async 'waits.list'(ids) {
      const rows = await findWaits(db, sql`session = ${sessionKey(ids)} and ${isOpen} order by due_at, key`);
      return rows.flatMap(asOpenWait);
    },

    async 'session.control'({ control: kind, upTo, by, from, ...ids }) {
      if (kind === 'handoff') requireApp(ingest, ids.app);
      if (kind === 'cancel') await cancel(ingest, ids, upTo);
      else
        await control(ingest, ids, kind, { by, from, why: kind === 'handback' ? 'handed_back' : undefined });
    },

    'user.present': async (ids) => withGeneration(ingest, await resolveUser(db, ids)),

    async 'user.count'(named) {
      const ids = await resolveUser(db, named);
      return db.one(sql`
        select
          (select count(*) from ingest_messages where owner = ${userKey(ids)}) as messages,
          (select count(*) from ingest_waits where owner = ${userKey(ids)} and ${isOpen}) as waits`);
    },

    async 'user.export'(ids) {
      let document = '';
      // The document has a limit of its own, and the dashboard asks for one at a time.
      const reserve = async (): Promise<Reservation> => NO_RESERVATION;
      for await (const piece of await exportUser(
        ingest,
        await withGeneration(ingest, await resolveUser(db, ids)),
        reserve,
      )) {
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

    'user.erase': (ids) => eraseUser(ingest, ids),
  };
}

function asOpenWait({ id, dueAt, wait }: WaitRow): OpenWait[] {
  switch (wait?.kind) {
    case 'approval':
      return [{ kind: 'approval', dueAt, id, tool: wait.call.name, approver: wait.approver }];
    case 'callback':
      return [{ kind: 'callback', dueAt, tool: wait.call.name }];
    case 'trigger': {
      const start = cut(wait.text, TRIGGER_CHARS_SHOWN);
      return [{ kind: 'trigger', dueAt, text: start === wait.text ? start : `${start}…` }];
    }
    case undefined:
      return [];
  }
}
