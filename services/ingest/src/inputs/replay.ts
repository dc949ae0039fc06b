// Replay of inputs. One that has ended is sent with its outcome, so that an agent that lost it does not rerun the turn.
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

/** Once its messages have ended, a replayed cancellation cancels nothing. */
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

/** Matches `seq` too, since after a session is deleted a new message may reuse the id. */
const isMessageRow = (input: Ask<'input.ended'>): Statement =>
  sql`key = ${messageKey(input, input.messageId)} and seq = ${input.seq}`;

export function replayQueries({
  db,
  store,
}: ServiceContext): QueryHandlers<'ingest', 'facts.resend' | 'input.ended'> {
  return {
    'input.ended': async (input) => ({ ended: await readEnding(db, input) }),

    async 'facts.resend'(gap) {
      // Checked before the outbox is read, so that the input of a download that ends in between is not missed.
      if (await store.isBusy(fetchLane(gap.lane))) return gap.fromSeq;
      return (await store.outbox.resendLane(gap))[0] ?? null;
    },
  };
}
