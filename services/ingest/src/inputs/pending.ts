// Inputs with no outcome yet. Until the agent takes one up, only the fact that ingest has told holds its words.
import {
  fetchLane,
  readFact,
  type SessionIds,
  type StoredFact,
  sessionKey,
  type TurnInput,
  type UserIds,
  userKey,
} from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';

interface Pending {
  owner: string;
  session: string;
  seq: number;
  /** Null while its attachments are being fetched. */
  factId: string | null;
}

/** Notes which are pending now, in order. They are then read one by one, since each may hold megabytes. */
export async function pendingInputs(
  db: Sql,
  of: UserIds | SessionIds,
  limit?: number,
): Promise<AsyncIterable<TurnInput>> {
  const inSession = 'session' in of ? sql`and message.session = ${sessionKey(of)}` : sql``;
  const rows = await db.all<Pending>(sql`
    select message.owner, message.session, message.seq, fact.id as fact_id
    from ingest_messages as message left join ingest_outbox as fact
      on fact.owner = message.owner and lane = message.session and fact.seq = message.seq
    where message.owner = ${userKey(of)} ${inSession} and outcome is null
    order by message.session, message.seq limit ${limit ?? null}`);
  return readEach(db, rows);
}

async function* readEach(db: Sql, rows: Pending[]): AsyncGenerator<TurnInput> {
  for (const { owner, session, seq, factId } of rows) {
    const which = factId ? sql`id = ${factId}` : sql`owner = ${owner} and lane = ${fetchLane(session)}`;
    const facts = await db.all<StoredFact>(
      sql`select type, version, payload from ingest_outbox where ${which}`,
    );
    const input = facts.map((stored) => readFact(stored).data as TurnInput).find((one) => one.seq === seq);
    if (input) yield input;
  }
}
