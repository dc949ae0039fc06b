// Inputs with no outcome yet. Until the agent takes one up, only the fact that ingest has told holds its words.
import {
  readFact,
  type SessionIds,
  type StoredFact,
  sessionKey,
  type TurnInput,
  type UserIds,
  userKey,
} from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';

/** Notes which are pending now, in order. They are then read one by one, since each may hold megabytes. */
export async function pendingInputs(
  db: Sql,
  of: UserIds | SessionIds,
  limit?: number,
): Promise<AsyncIterable<TurnInput>> {
  const inSession = 'session' in of ? sql`and message.session = ${sessionKey(of)}` : sql``;
  const facts = await db.all<{ id: string }>(sql`
    select fact.id from ingest_messages as message join ingest_outbox as fact
      on fact.owner = message.owner and lane = message.session and fact.seq = message.seq
    where message.owner = ${userKey(of)} ${inSession} and outcome is null
    order by message.session, message.seq limit ${limit ?? null}`);
  return readEach(db, facts);
}

async function* readEach(db: Sql, facts: { id: string }[]): AsyncGenerator<TurnInput> {
  for (const { id } of facts) {
    const stored = await db.first<StoredFact>(
      sql`select type, version, payload from ingest_outbox where id = ${id}`,
    );
    if (stored) yield readFact(stored).data as TurnInput;
  }
}
