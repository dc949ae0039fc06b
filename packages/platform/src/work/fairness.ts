// Shares slots between apps, and between an app's users. A job that is over its share queues as if it had come later,
// so the quiet go first and the busy still get their turn. Each copy judges by the jobs that it has lately added.

const MEMORY_MS = 10_000;
/** The handicap for each job that is ahead in the same share. */
const SECONDS_PER_RANK = 2;
const MAX_HANDICAP_SECONDS = 3_600;
/** Jobs up to this rank have no priority, which in BullMQ is the highest. */
const QUIET_RANK = 2;
/** BullMQ's highest is 2 ** 21. Every 12 days the clock goes round, and one backlog is overtaken. */
const CLOCK_SECONDS = 2 ** 20;

interface Claimant {
  app?: string;
  owner: string;
  lane: string;
  /** It yields to all else. */
  isBulk: boolean;
}

/** By app, its owners; by owner, its lanes. */
type Members = Map<string, Set<string>>;

export class Fairness {
  #now: Members = new Map();
  #before: Members = new Map();
  #since = 0;

  priorityOf({ app = '', owner, lane, isBulk }: Claimant, now: number): number | undefined {
    const clock = Math.floor(now / 1000) % CLOCK_SECONDS;
    if (isBulk) return clock + 2 * MAX_HANDICAP_SECONDS;
    if (now - this.#since >= MEMORY_MS) {
      this.#before = now - this.#since < 2 * MEMORY_MS ? this.#now : new Map();
      [this.#now, this.#since] = [new Map(), now];
    }
    const rank = this.#countWith(`app ${app}`, owner) * this.#countWith(owner, lane);
    return rank <= QUIET_RANK ? undefined : clock + Math.min(rank * SECONDS_PER_RANK, MAX_HANDICAP_SECONDS);
  }

  #countWith(group: string, member: string): number {
    const members = (this.#now.get(group) ?? new Set<string>()).add(member);
    this.#now.set(group, members);
    return Math.max(members.size, this.#before.get(group)?.size ?? 0);
  }
}
