// When a process dies, every task in it is cut short, and none of them loses an attempt. A task that has been in several
// crashes in a row is a suspect. The more crashes, the fewer suspects run at once, until the guilty one runs alone.
import { type Problem, problem, type ServiceName } from '@recado/contracts';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import type { Claimed } from '../store/inbox.ts';
import { tableOf } from '../store/tables.ts';

/** A single crash may be just a deploy or a power cut. */
const FIRST_SUSPICION = 2;
const FIRST_LIMIT = 16;
/** Each further crash divides the limit by this. */
const NARROWING = 4;

const PROBLEM_CRASHES = 3;
const PROBLEM_MS = 5 * 60_000;

export const isSuspect = (crashes: number): boolean => crashes >= FIRST_SUSPICION;

/** How long a suspect waits after a crash, so that those with fewer crashes go first. */
export const suspectsDelayMs = (crashes: number, retryMs: number): number =>
  (crashes - FIRST_SUSPICION + 1) * retryMs;

/**
 * The counts of a fact whose last lease was never released. A suspect commits once before it runs, so one that was only
 * asking for room is not blamed. That lease may also have been for another fact of the lane.
 */
export function afterCrash({ attempts, crashes, lapsedCommits }: Claimed): Partial<Claimed> {
  if (isSuspect(crashes) && lapsedCommits === 0) return { attempts: attempts - 1 };
  return { error: null, crashes: Math.min(crashes + 1, attempts - 1) };
}

export class Suspects {
  #running = 0;
  #cleared = 0;

  /** Gives a function to call when the task has ended, or nothing if there is no room. Each that is done makes room for two. */
  enter(crashes: number): ((isDone: boolean) => void) | undefined {
    const limit = FIRST_LIMIT / NARROWING ** (crashes - FIRST_SUSPICION);
    if (this.#running >= (limit > 1 ? limit + this.#cleared : 1)) return undefined;
    this.#running++;
    return (isDone) => {
      this.#running--;
      if (isDone) this.#cleared++;
    };
  }
}

/** Records the death of a worker once, however many of its leases are found. */
export function recordCrash(db: Sql, service: ServiceName, worker: string): Promise<void> {
  return db.insert(`${service}_crashes`, [{ worker, foundAt: db.now }], { key: 'worker' });
}

/** SQL to follow `from`. */
export const recentCrashes = (db: Sql, service: ServiceName): Statement =>
  sql`${tableOf(service, 'crashes')} where found_at > ${db.now} - ${PROBLEM_MS}`;

export async function crashProblems(db: Sql, service: ServiceName): Promise<Problem[]> {
  const { count, since } = await db.one<{ count: number; since: number }>(sql`
    select count(*) as count, min(found_at) as since from ${recentCrashes(db, service)}`);
  const detail = `A worker of the ${service} service has crashed or frozen ${count} times in the last ${PROBLEM_MS / 60_000} minutes`;
  return count >= PROBLEM_CRASHES ? [problem('server', detail, since)] : [];
}
