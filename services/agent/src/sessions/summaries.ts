// A session's summary is written before its window is full, in a lane of its own, so no turn waits for it.
import { decodeJson, type Event, type SessionRef, sessionKey, textOf } from '@recado/contracts';
import type { Aside } from '@recado/models';
import { counter, type ServiceContext, type Sql, sql, type Task, type Transaction } from '@recado/platform';
import type { App } from '../app.ts';
import { compactionEvent, requestFor, type Stretch, stretchOf, summaryIn } from '../prompt/summary.ts';
import { appendEvents } from './log.ts';
import { lockSession } from './store.ts';

/** Of the budget. The rest is the time that a summary has, before the window is cut without it. */
const DUE_AT = 0.8;
/** A session that is further behind, as when `summaries` is new to it, is summarised from here on. */
const BUDGETS_BACK = 8;

const SUMMARIES = counter('summaries_total', 'Summaries that a model was asked for', 'app', 'result');

interface Standing {
  /** The session's, which tells it from one that had its id before. */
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
  if (isNewlyDue) await tx.publish('summary.due', ref);
}

export async function summarise(
  task: Task<'summary.due'>,
  apps: App[],
  context: ServiceContext,
): Promise<void> {
  const key = sessionKey(task.data);
  const app = apps.find(({ name }) => name === task.data.app);
  const standing = await context.db.first<Standing>(sql`
    select number, next_seq, summary, since from agent_summaries join agent_sessions on key = session where key = ${key}`);
  const log = app?.summariser && standing ? await unsummarised(context.db, key, standing, app) : new Map();
  const stretch = app && stretchOf([...log.values()], app.historyTokens);
  if (!app?.summariser || !standing || !stretch)
    return task.complete((tx) =>
      tx.run(sql`update agent_summaries set is_due = false where session = ${key}`),
    );

  const written = await write(stretch, standing, app.summariser, app, task, context);
  const [nextSeq] = [...log].findLast(([, { id }]) => id === stretch.next.id) ?? [];
  await task.complete(async (tx) => {
    const session = await lockSession(tx, key);
    if (session?.number !== standing.number) return;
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

/** By their numbers. */
async function unsummarised(
  db: Sql,
  key: string,
  { nextSeq }: Standing,
  app: App,
): Promise<Map<number, Event>> {
  const rows = await db.all<{ seq: number; event: string }>(sql`
    select seq, event from agent_events join agent_sessions on key = session
    where key = ${key} and seq >= ${nextSeq} and tokens_before >= tokens - ${BUDGETS_BACK * app.historyTokens}
    order by seq`);
  return new Map(rows.map(({ seq, event }) => [seq, decodeJson(event) as Event]));
}

/** Nothing, if the provider will not have these turns summarised. They then leave the window without a trace. */
async function write(
  stretch: Stretch,
  standing: Standing,
  aside: Aside,
  { name: app, historyTokens }: App,
  task: Task<'summary.due'>,
  { outages }: ServiceContext,
): Promise<{ event: Event; summary: string; since: number } | undefined> {
  const request = requestFor(stretch, standing.summary, historyTokens);
  const startedAt = Date.now();
  const { verdict, parts, usage } = await outages.call(aside, task, () => aside.ask(request, task.signal));
  const isRefused = verdict === 'blocked' || verdict === 'filtered';
  const summary = summaryIn(textOf(parts), historyTokens);
  if (!isRefused && summary === '') throw new Error(`${aside.name} gave no summary`);
  SUMMARIES.inc({ app, result: isRefused ? 'refused' : 'written' });
  if (isRefused) return undefined;

  const since = standing.since ?? stretch.turns[0]?.[0]?.timestamp ?? 0;
  const marks = { model: aside.model.name, usage, durationMs: Date.now() - startedAt };
  return { event: compactionEvent(summary, since, stretch, marks), summary, since };
}
