// Inputs that are sent again. One that has ended is sent as ended, so that an agent that has lost it takes no turn again.
import {
  type Ask,
  type Ended,
  type FactData,
  fetchLane,
  type Input,
  messageKey,
  sessionKey,
} from '@recado/contracts';
import {
  type ByReference,
  type QueryHandlers,
  type ServiceContext,
  type Sql,
  type Statement,
  sql,
} from '@recado/platform';
import { readBody } from './bodies.ts';

/** The outbox holds a placeholder, which is also what the agent gets once the body is deleted. */
export const inputByReference: ByReference<'input.accepted', Input> = {
  toReference: ({ app, user, session, generation, seq }) => ({
    kind: 'placeholder',
    app,
    user,
    session,
    generation,
    seq,
  }),
  async load(tx, placeholder) {
    const input = (await readBody(tx, placeholder)) ?? placeholder;
    return 'messageId' in input ? { ...input, ended: await readEnding(tx, input) } : input;
  },
};

/** A cancellation is over once its messages have ended. */
export const cancellationByReference: ByReference<'cancel.requested', FactData<'cancel.requested'>> = {
  toReference: (request) => request,
  async load(tx, request) {
    const pending = sql`session = ${sessionKey(request)} and outcome is null and seq <= ${request.upToSeq}`;
    return (await tx.first(sql`select 1 from ingest_messages where ${pending}`))
      ? request
      : { ...request, upToSeq: 0 };
  },
};

async function readEnding(db: Sql, input: Ask<'input.ended'>): Promise<Ended | undefined> {
  const row = await db.first<{ outcome: string | null; transcripts: string | null }>(
    sql`select outcome, transcripts from ingest_messages where ${isMessageRow(input)}`,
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
    sql`update ingest_messages set transcripts = ${JSON.stringify(transcripts)} where ${isMessageRow(input)}`,
  );
}

/** A session that was deleted may have given the id to another message since. */
const isMessageRow = (input: Ask<'input.ended'>): Statement =>
  sql`key = ${messageKey(input, input.messageId)} and seq = ${input.seq}`;

export function replayQueries({
  db,
  store,
}: ServiceContext): QueryHandlers<'ingest', 'facts.resend' | 'input.ended'> {
  return {
    'input.ended': async (input) => ({ ended: await readEnding(db, input) }),

    async 'facts.resend'(gap) {
      // Asked first, since a fetch that ends meanwhile leaves its input in the outbox.
      if (await store.isBusy(fetchLane(gap.lane))) return gap.fromSeq;
      return (await store.outbox.resendLane(gap))[0] ?? null;
    },
  };
}
