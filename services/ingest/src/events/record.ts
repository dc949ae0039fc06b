// An event commits with the change that it tells of, and with the fact that has it posted.
import {
  appKey,
  encodeJson,
  eventLane,
  type FeedData,
  type FeedEventType,
  keyOf,
  ownerOf,
  type SessionRef,
  sessionKey,
  type UserRef,
} from '@recado/contracts';
import { type Apps, type Statement, sql, type Transaction } from '@recado/platform';
import { keptSince } from './tables.ts';

interface NewEvent<Type extends FeedEventType> {
  type: Type;
  about: SessionRef | UserRef | { app: string; user?: undefined };
  /** What tells it from others of its type about the same session, user or app. Its id follows from that. */
  identity: (string | number)[];
  /** The ids in `about` are added to it. */
  data: Omit<
    FeedData<Type>,
    'app' | 'userId' | 'sessionId' | (Type extends 'message.ended' ? 'status' : never)
  >;
  /** The key of a message. Its outcome is added to the data when that is read, so that no reply is stored twice. */
  outcomeOf?: string;
  /** When it happened, by default now. */
  at?: number;
}

/** For a change that the transaction is known to make for the first time. It takes no round trip. */
export async function recordEvent<Type extends FeedEventType>(
  tx: Transaction,
  event: NewEvent<Type>,
): Promise<void> {
  const { insert, announce } = prepare(tx, event);
  await tx.write(insert);
  await announce();
}

/** For what a fact tells, which may come again. One so old that its event may have been deleted is left out. */
export async function recordEventOnce<Type extends FeedEventType>(
  tx: Transaction,
  apps: Apps,
  event: NewEvent<Type>,
): Promise<void> {
  if (event.at !== undefined && event.at < keptSince(apps, event.about.app)) return;
  const { insert, announce } = prepare(tx, event);
  if (await tx.run(insert)) await announce();
}

function prepare<Type extends FeedEventType>(
  tx: Transaction,
  { type, about, identity, data, outcomeOf, at }: NewEvent<Type>,
): { insert: Statement; announce(): Promise<void> } {
  const { app, user } = about;
  const inSession = 'session' in about ? about : undefined;
  const session = inSession ? sessionKey(inSession) : null;
  const owner = user === undefined ? { key: appKey(app), generation: 0 } : ownerOf(about);
  const id = keyOf('event', type, session ?? owner.key, owner.generation, ...identity);
  const json = encodeJson({ app, userId: user, sessionId: inSession?.session, ...data });
  const now = Date.now();
  return {
    insert: sql`
      insert into ingest_events (key, app, owner, session, type, data, outcome_of, occurred_at, recorded_at)
      values (${id}, ${app}, ${user === undefined ? null : owner.key}, ${session}, ${type}, ${json}, ${outcomeOf ?? null}, ${at ?? now}, ${now})
      on conflict do nothing`,
    // Only a session's fact names its user, so that no job or dead letter keeps the id of one who was erased.
    announce: () =>
      tx.publish('event.due', {
        app,
        id,
        type,
        owner,
        recordedAt: now,
        lane: eventLane(session ?? owner.key),
        ...(inSession && { user, session: inSession.session }),
      }),
  };
}
