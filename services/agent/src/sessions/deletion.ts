// Deleting a session's log, and deleting what the agent has of a session that memory has forgotten.
import {
  decodeJson,
  type Event,
  encodeJson,
  type FactData,
  MAY_HOLD_RECALLED,
  type SessionRef,
  sessionKey,
  type UserIds,
  userKey,
  withoutForgotten,
} from '@recado/contracts';
import {
  type FactHandler,
  type ServiceContext,
  type Statement,
  sql,
  type Transaction,
} from '@recado/platform';
import { setArchivedAside } from './replay.ts';
import { lockSession, type SessionRow } from './store.ts';

const MAY_HOLD_COPY: Statement = sql`(${sql.join(
  MAY_HOLD_RECALLED.map((text) => sql`strpos(event, ${text}) > 0`),
  ' or ',
)})`;

/** The row must be locked, if there is one. */
export async function deleteSession(
  tx: Transaction,
  { store }: ServiceContext,
  ref: SessionRef,
  row: SessionRow | undefined,
): Promise<void> {
  if (row) await setArchivedAside(tx, row);
  await store.deleteSession(tx, sessionKey(ref));
  await store.discardFacts(tx, { owner: userKey(ref), session: ref.session, except: 'session.finished' });
}

/** A database that was restored from a backup has the session again. */
export async function deleteIfRestored(
  tx: Transaction,
  context: ServiceContext,
  deleted: FactData<'session.deleted'>,
): Promise<void> {
  const row = await lockSession(tx, sessionKey(deleted));
  if (row?.number === deleted.number && row.updatedAt <= deleted.updatedAt)
    await deleteSession(tx, context, deleted, row);
}

/** Each session that may have recalled from the forgotten one is redacted in its own lane, so after any running turn. */
export const forgottenHandler: FactHandler<'session.forgotten'> = {
  run: (task) =>
    task.complete(async (tx) => {
      const { owner, forgotten, at } = task.data;
      await tx.write(
        sql`update agent_sessions set forgotten_at = greatest(forgotten_at, ${at}) where key = ${forgotten}`,
      );
      await tx.write(
        sql`delete from agent_deleted_events where session = ${forgotten} and written_at <= ${at}`,
      );
      const sessions = await tx.all<{ lane: string }>(sql`
        select key as lane from agent_sessions where owner = ${owner.key}
          and (turn_id is not null or exists (select 1 from agent_events where session = key and ${MAY_HOLD_COPY}))
        union select session from agent_deleted_events where owner = ${owner.key} and ${MAY_HOLD_COPY}`);
      for (const { lane } of sessions) await tx.publish('redaction.due', { ...task.data, lane });
    }),
};

export const redactionHandler: FactHandler<'redaction.due'> = {
  run: (task) =>
    task.complete(async (tx) => {
      const { lane, forgotten, at } = task.data;
      // The lock keeps a deletion from moving events between the two tables meanwhile.
      await lockSession(tx, lane);
      const user = await tx.first<UserIds>(sql`
        select app, user_id as user from agent_sessions where key = ${lane}
        union all select app, user_id from agent_deleted_events where session = ${lane} limit 1`);
      if (!user) return;
      for (const [table, id] of [
        [sql`agent_events`, sql`seq`],
        [sql`agent_deleted_events`, sql`key`],
      ]) {
        const rows = await tx.all<{ id: unknown; event: string }>(
          sql`select ${id} as id, event from ${table} where session = ${lane} and ${MAY_HOLD_COPY}`,
        );
        for (const row of rows) {
          const event = decodeJson(row.event) as Event;
          const redacted = withoutForgotten(event, user, [{ forgotten, at }]);
          if (redacted !== event)
            await tx.write(
              sql`update ${table} set event = ${encodeJson(redacted)} where session = ${lane} and ${id} = ${row.id}`,
            );
        }
      }
    }),
};
