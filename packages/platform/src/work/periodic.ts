// A chore finds work that time makes due, and does none. What it finds runs as a fact in its owner's lane, so it is
// fenced against erasure, retried, counted and shown like any other.
import type { SessionIds } from '@recado/contracts';
import { DAY_MS } from '@recado/text';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import type { Runtime } from './definition.ts';
import { addressed } from './outbox.ts';
import { tableOf } from './tables.ts';
import type { Task } from './task.ts';

export interface Found extends Partial<SessionIds> {
  owner: string;
  lane: string;
}

/** Gives the end of a query's conditions: it passes over the lanes that were found before, and sets a limit. */
export type NotYetFound = (lane: Statement) => Statement;

export interface PeriodicJob {
  /** Nobody waits for it, so it yields to live work. */
  isBulk?: boolean;
  find(notYetFound: NotYetFound): Promise<Found[]>;
  /** The work may no longer be due by now. One that has more to do throws a `RetryLater`, to let others go first. */
  run(task: Task<'chore.due'>): Promise<void>;
}

const LANES_PER_SWEEP = 500;

export async function queuePeriodicJob(
  { service, store, jobs }: Runtime,
  name: string,
  chore: PeriodicJob,
): Promise<void> {
  const prefix = `chore-${name}-`;
  const found = await chore.find(
    (lane) => sql`
      not exists (select 1 from ${tableOf(service, 'inbox')} as queued where queued.id = concat(${sql.lit(prefix)}, ${lane}))
      limit ${sql.lit(LANES_PER_SWEEP)}`,
  );
  if (found.length === 0) return;
  const heads = await store.transaction(async (tx) => {
    const owners = found.map(({ owner }) => owner);
    const generations = await store.generations.hold(tx, owners, 'share skip locked');
    const facts = found.flatMap(({ owner: key, ...rest }) => {
      const generation = generations.get(key);
      if (generation === undefined) return [];
      return {
        id: prefix + rest.lane,
        ...addressed('chore.due', { ...rest, chore: name, isBulk: chore.isBulk, owner: { key, generation } }),
      };
    });
    return store.inbox.add(tx, facts);
  });
  await jobs.add(await heads());
}

/** By app. An app with no `retentionDays` keeps everything. */
export type Retention = Record<string, { retentionDays?: number }>;

/** Rows of the app from before this time have expired. */
export function expiryOf(retention: Retention, app = ''): number {
  const days = retention[app]?.retentionDays;
  return days ? Math.max(0, Math.floor(Date.now() - days * DAY_MS)) : 0;
}

/** Asks for the lanes with expired rows, in each app whose rows expire. */
export async function findExpired(
  db: Sql,
  retention: Retention,
  lanes: (app: string, before: number) => Statement,
): Promise<Found[]> {
  const found: Found[] = [];
  for (const app of Object.keys(retention).filter((app) => retention[app]?.retentionDays))
    for (const row of await db.all<Found>(lanes(app, expiryOf(retention, app)))) found.push({ ...row, app });
  return found;
}
