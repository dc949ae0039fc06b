// A session's summary is written before its window is full, in a lane of its own, so no turn waits for it.
import { decodeJson, type Event, type SessionRef, sessionKey, sumOf, textOf } from '@recado/contracts';
import type { BackgroundModel, ModelReply } from '@recado/models';
import {
  appPart,
  counter,
  type ServiceContext,
  type Sql,
  sql,
  type Task,
  type Transaction,
} from '@recado/platform';
import type { App } from '../app.ts';
import {
  compactionEvent,
  isTooLong,
  nextSummaryRange,
  requestFor,
  type SummaryRange,
  type SummaryRequest,
  summaryIn,
  withLengthReminder,
} from '../prompt/summary.ts';
import { appendEvents } from './log.ts';
import { lockSession } from './store.ts';

/** A summary is requested at this share of the budget, which leaves time to write it before the window is cut. */
const DUE_AT = 0.8;
/** A summary reaches back at most this many budgets, as when `summaries` is turned on for a long session. */
const BUDGETS_BACK = 8;

const SUMMARIES = counter('summaries_total', 'Summaries that a model was asked for', 'app', 'result');

interface SummaryRow {
  /** The session's number, which tells it from a deleted session with the same id. */
  number: number;
  nextSeq: number;
  summary: string | null;
  since: number | null;
}

export async function requestSummary(tx: Transaction, ref: SessionRef, app: App): Promise<void> {
  if (!app.summariser) return;
  const isNewlyDue = await tx.run(sql`
    insert into agent_summaries (session, is_due)
    select key, true from agent_sessions left join agent_summaries on session = key
    where key = ${sessionKey(ref)} and is_due is not true and tokens - ${Math.floor(app.historyTokens * DUE_AT)} > (
      select tokens_before from agent_events where agent_events.session = key and seq = coalesce(next_seq, 1))
    on conflict (session) do update set is_due = true`);
  if (isNewlyDue) await tx.publish('summary.due', { ...ref, appVersion: app.version });
}

export async function summarise(
  task: Task<'summary.due'>,
  app: App | undefined,
  context: ServiceContext,
): Promise<void> {
  const key = sessionKey(task.data);
  if (!app) await context.outages.awaitConfig(appPart(task.data.app), task);
  const previous = await context.db.first<SummaryRow>(sql`
    select number, next_seq, summary, since from agent_summaries join agent_sessions on key = session where key = ${key}`);
  const log = app?.summariser && previous ? await unsummarised(context.db, key, previous, app) : new Map();
  const range = app && nextSummaryRange([...log.values()], app.historyTokens);
  if (!app?.summariser || !previous || !range)
    return task.complete((tx) =>
      tx.run(sql`update agent_summaries set is_due = false where session = ${key}`),
    );

  const written = await write(range, previous, app.summariser, app, task, context);
  const [nextSeq] = [...log].findLast(([, { id }]) => id === range.next.id) ?? [];
  await task.complete(async (tx) => {
    const session = await lockSession(tx, key);
    if (session?.number !== previous.number) return;
    await tx.run(
      sql`update agent_summaries set is_due = false, next_seq = ${nextSeq} where session = ${key}`,
    );
    if (written) {
      const { turnId, turnSeq, idleAt } = session;
      await appendEvents(tx, task.data, [written.event], { turnId, turnSeq, idleAt });
      await tx.run(sql`
        update agent_summaries set event_seq = ${session.lastSeq + 1}, summary = ${written.summary}, since = ${written.since}
        where session = ${key}`);
      tx.afterCommit(() => context.bus.notify('appended', key, {}));
    }
    await requestSummary(tx, task.data, app);
  });
}

/** The events that no summary covers, by sequence number. */
async function unsummarised(
  db: Sql,
  key: string,
  { nextSeq }: SummaryRow,
  app: App,
): Promise<Map<number, Event>> {
  const rows = await db.all<{ seq: number; event: string }>(sql`
    select seq, event from agent_events join agent_sessions on key = session
    where key = ${key} and seq >= ${nextSeq} and tokens_before >= tokens - ${BUDGETS_BACK * app.historyTokens}
    order by seq`);
  return new Map(rows.map(({ seq, event }) => [seq, decodeJson(event) as Event]));
}

/** Undefined if the provider refuses to summarise these turns. They then leave the window with no summary. */
async function write(
  range: SummaryRange,
  previous: SummaryRow,
  summariser: BackgroundModel,
  { name: app, historyTokens }: App,
  task: Task<'summary.due'>,
  { outages, spending }: ServiceContext,
): Promise<{ event: Event; summary: string; since: number } | undefined> {
  await spending.awaitBudget(app, task);
  const onUsage = spending.meter(app, 'summary', summariser.model.name);
  const request = requestFor(range, previous.summary, historyTokens);
  const startedAt = Date.now();
  const ask = (asked: SummaryRequest): Promise<ModelReply> =>
    outages.call(summariser, task, () => summariser.ask(asked, task.signal, onUsage));
  const first = await ask(request);
  const needsShortening = first.verdict === 'done' && isTooLong(textOf(first.parts), historyTokens);
  const second = needsShortening ? await ask(withLengthReminder(request)) : undefined;
  const { verdict, parts } = second ?? first;
  const usage = sumOf([first.usage, second?.usage]);

  const isRefused = verdict === 'blocked' || verdict === 'filtered';
  const summary = verdict === 'done' ? summaryIn(textOf(parts), historyTokens) : '';
  if (!isRefused && summary === '') throw new Error(`${summariser.name} gave no whole summary (${verdict})`);
  SUMMARIES.inc({ app, result: isRefused ? 'refused' : 'written' });
  if (isRefused) return undefined;

  const since = previous.since ?? range.turns[0]?.[0]?.timestamp ?? 0;
  const marks = { model: summariser.model.name, usage, durationMs: Date.now() - startedAt };
  return { event: compactionEvent(summary, since, range, marks), summary, since };
}
