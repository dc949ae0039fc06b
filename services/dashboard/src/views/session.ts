import {
  type Answer,
  type Answering,
  type Ask,
  type Event,
  partsOf,
  Refusal,
  type SessionIds,
} from '@recado/contracts';
import type { Bus } from '@recado/platform';
import type { Reserve } from '@recado/platform/http/responses';
import { readLog } from '@recado/platform/http/session-log';
import { startsTurn, toUpcoming, type UpcomingInput } from './inputs.ts';
import { buildTimeline, type Turn } from './timeline.ts';
import { tryAsk } from './try-ask.ts';

/** A session's progress, as each service reports it. A service that does not answer is left out. */
export interface Progress {
  ingest?: Answering;
  /** Null while the agent has not seen the session. */
  agent?: Answer<'session.status'>;
  memory?: { archivedEvents: number; passages: number };
  embedding?: Answer<'vectors.countOf'>;
}

export async function readProgress(bus: Bus, ids: SessionIds): Promise<Progress> {
  // Ask upstream services first, so that work that moves on meanwhile is counted twice and never missed.
  const [ingest] = (await tryAsk(bus, 'messages.answering', [ids])) ?? [];
  const agent = await tryAsk(bus, 'session.status', ids);
  const user = (ingest && (await tryAsk(bus, 'user.present', ids))) ?? agent;
  const archive = user && (await tryAsk(bus, 'memory.session', { ...ids, generation: user.generation }));
  return {
    ingest,
    agent,
    memory: archive
      ? { archivedEvents: archive.archivedEvents, passages: archive.passages.length }
      : undefined,
    embedding: await tryAsk(bus, 'vectors.countOf', { passages: archive?.passages ?? [] }),
  };
}

export const SESSIONS_PER_PAGE = 50;

/** A session's `answering` is missing if ingest does not answer. */
export interface SessionList {
  sessions: (Answer<'session.find'>['sessions'][number] & { answering?: Answering })[];
  next?: string;
}

export async function readSessions(bus: Bus, filter: Ask<'session.find'>): Promise<SessionList> {
  const { sessions, next } = await bus.ask('session.find', filter);
  const ids = sessions.map(({ app, user, session }) => ({ app, user, session }));
  const answering = await tryAsk(bus, 'messages.answering', ids);
  return {
    sessions: sessions.map((session, index) => ({ ...session, answering: answering?.[index] })),
    next,
  };
}

/** What is still to come in a session. */
export interface Upcoming {
  /** Inputs with no outcome yet, including those of the running turn. */
  pending: UpcomingInput[];
  kept: UpcomingInput[];
}

export async function readUpcoming(bus: Bus, ids: SessionIds): Promise<Upcoming> {
  const [pending, kept = []] = await Promise.all([
    bus.ask('messages.pending', ids),
    tryAsk(bus, 'session.kept', ids),
  ]);
  return { pending: pending.map(toUpcoming), kept: kept.map(toUpcoming) };
}

export interface TimelinePage {
  turns: Turn[];
  /** The `upTo` of the page before this one. */
  earlier?: number;
}

const EVENTS_PER_PAGE = 200;

/** The turns that lead up to an event, by default the last. A page starts at an input where it can. */
export async function readTimeline(
  bus: Bus,
  ids: SessionIds,
  reserve: Reserve,
  upTo?: number,
): Promise<TimelinePage> {
  const standing = await bus.ask('session.status', ids);
  if (!standing) return { turns: [] };

  const last = Math.min(upTo ?? standing.lastSeq, standing.lastSeq);
  const after = Math.max(0, last - EVENTS_PER_PAGE);
  const ref = { ...ids, generation: standing.generation };
  const events: Event[] = [];
  try {
    for await (const page of readLog(bus, ref, reserve, { after, upTo: last }))
      events.push(...page.map(withoutBytes));
  } catch (error) {
    // The session was deleted meanwhile.
    if (!(error instanceof Refusal && error.code === 'not-found')) throw error;
  }
  const skipped = after === 0 ? 0 : Math.max(0, events.findIndex(startsTurn));
  return { turns: buildTimeline(events.slice(skipped)), earlier: after + skipped || undefined };
}

/** A timeline shows only the type of an attachment. */
function withoutBytes(event: Event): Event {
  const parts = partsOf(event).map((part) =>
    part.inlineData ? { ...part, inlineData: { ...part.inlineData, data: '' } } : part,
  );
  return event.content ? { ...event, content: { ...event.content, parts } } : event;
}
