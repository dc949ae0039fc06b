// The inputs that are kept for replay, and what ingest has learnt of them since.
import {
  type Ask,
  decodeJson,
  type Ended,
  encodeJson,
  type FactData,
  factNameOf,
  fetchLane,
  type JsonObject,
  messageKey,
  readFact,
  sessionKey,
  withoutTemporary,
} from '@recado/contracts';
import {
  type QueryHandlers,
  type Reviser,
  type ServiceContext,
  type Sql,
  type Statement,
  sql,
} from '@recado/platform';

/** What has ended is replayed as ended, so that an agent that has lost it takes no turn again, and cancels nothing. */
export const withKnownOutcome: Reviser = async (tx, stored) => {
  if (!['input.accepted', 'cancel.requested'].includes(factNameOf(stored.type) ?? '')) return undefined;
  const { name, data } = readFact(stored);
  if (name === 'cancel.requested') {
    const pending = sql`session = ${sessionKey(data)} and outcome is null and seq <= ${data.upToSeq}`;
    const isOver = !(await tx.first(sql`select 1 from ingest_messages where ${pending}`));
    return isOver ? encodeJson({ ...data, upToSeq: 0 }) : undefined;
  }
  if (name !== 'input.accepted' || !('messageId' in data)) return undefined;
  const ended = await endingOf(tx, data);
  return ended && encodeJson({ ...data, ended });
};

async function endingOf(db: Sql, input: Ask<'input.ended'>): Promise<Ended | undefined> {
  const row = await db.first<{ outcome: string | null; transcripts: string | null }>(
    sql`select outcome, transcripts from ingest_messages where ${rowOf(input)}`,
  );
  if (!row) return {};
  const transcripts = row.transcripts ? JSON.parse(row.transcripts) : undefined;
  return row.outcome === null ? undefined : { outcome: JSON.parse(row.outcome), transcripts };
}

export function keepTranscripts(
  tx: Sql,
  { transcripts, ...input }: FactData<'message.transcribed'>,
): Promise<void> {
  return tx.write(
    sql`update ingest_messages set transcripts = ${JSON.stringify(transcripts)} where ${rowOf(input)}`,
  );
}

/** A session that was deleted may have given the id to another message since. */
const rowOf = (input: Ask<'input.ended'>): Statement =>
  sql`key = ${messageKey(input, input.messageId)} and seq = ${input.seq}`;

export function replayQueries({
  db,
  store,
}: ServiceContext): QueryHandlers<'ingest', 'facts.resend' | 'input.ended'> {
  return {
    'input.ended': async (input) => ({ ended: await endingOf(db, input) }),

    async 'facts.resend'({ owner, lane, fromSeq, beforeSeq }) {
      // Asked first, since a fetch that ends meanwhile leaves its input in the outbox.
      if (await isFetching(db, owner, lane)) return fromSeq;
      const missing = sql`owner = ${owner} and lane = ${lane} and seq >= ${fromSeq} and seq < ${beforeSeq}`;
      const sent = await store.outbox.resend(missing, sql`seq`);
      return sent.length > 0 ? Math.min(...sent.map(({ seq }) => seq ?? 0)) : null;
    },
  };
}

/** Whether one of the session's messages has its number, and is not yet on its way. */
async function isFetching(db: Sql, owner: string, session: string): Promise<boolean> {
  const ofSession = sql`owner = ${owner} and lane = ${fetchLane(session)}`;
  const open = await db.first(sql`
    select 1 from ingest_outbox where ${ofSession} and closed_at is null
    union all select 1 from ingest_inbox where ${ofSession} and state = 'open' limit 1`);
  return open !== undefined;
}

/** Takes the `temp:` names out of these rows of the outbox. */
export async function dropTemporaryState(tx: Sql, which: Statement): Promise<void> {
  const facts = await tx.all<{ id: string; payload: string }>(
    sql`select id, payload from ingest_outbox where ${which}`,
  );
  for (const { id, payload } of facts) {
    const input = decodeJson(payload) as { stateDelta?: JsonObject };
    const stateDelta = input.stateDelta && withoutTemporary(input.stateDelta);
    await tx.run(
      sql`update ingest_outbox set payload = ${encodeJson({ ...input, stateDelta })} where id = ${id}`,
    );
  }
}
