// Releases up to 0.2.0 kept a second copy of finished sessions in the outbox, even after they were deleted.
import { encodeJson, type FactData, readFact, type StoredFact, sessionKey } from '@recado/contracts';
import { eachRow, type Sql, sql, timeOf } from '@recado/platform';
import { readPage } from './sessions/log.ts';
import { finishedByReference, setAside } from './sessions/replay.ts';

export async function backfillFromOutbox(db: Sql): Promise<void> {
  // A user who has no session any more is known by a hash alone, unless a fact still names their app.
  await db.run(sql`
    update agent_state set (app, updated_at) = (
      select min(app), coalesce(max(updated_at), agent_state.updated_at) from agent_sessions where owner = agent_state.owner)
    where scope = owner`);
  await eachRow<{ key: string; owner: string }>(
    db,
    sql`agent_state`,
    'key',
    sql`scope = owner and app is null`,
    async ({ key, owner }) => {
      const fact = await db.first<StoredFact>(
        sql`select type, version, payload from agent_outbox where owner = ${owner} limit 1`,
      );
      if (fact)
        await db.write(sql`update agent_state set app = ${JSON.parse(fact.payload).app} where key = ${key}`);
    },
  );

  await eachRow<StoredFact & { id: string }>(
    db,
    sql`agent_outbox`,
    'id',
    sql`type = 'session.finished'`,
    async (row) => {
      const finished = readFact(row).data as FactData<'session.finished'>;
      const { firstSeq, events } = finished;
      const logged = await readPage(db, sessionKey(finished), firstSeq - 1, events.length);
      for (const [at, event] of events.entries())
        if (logged[at]?.id !== event.id && !event.inLog)
          await setAside(db, finished, firstSeq + at, event, timeOf(row.id));
      await db.write(
        sql`update agent_outbox set payload = ${encodeJson(finishedByReference.toReference(finished))} where id = ${row.id}`,
      );
    },
  );
  await db.run(sql`
    update agent_outbox set is_discarded = true
    where type <> 'session.finished' and not exists (select 1 from agent_sessions where key = lane)`);
}
