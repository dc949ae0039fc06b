// Shares slots between apps, and between an app's users. A job over its share is queued as if it had arrived later, so
// light users go first and heavy ones still get their turn. Each copy counts only the jobs that it added recently.

const MEMORY_MS = 10_000;
/** A job is queued this much later for each recent job in the same share. */
const SECONDS_PER_RANK = 2;
const MAX_PENALTY_SECONDS = 3_600;
/** Jobs up to this rank have no priority, which in BullMQ is the highest. */
const QUIET_RANK = 2;
/** BullMQ's largest priority is 2 ** 21, so the clock wraps every 12 days. New jobs then overtake the backlog once. */
const CLOCK_SECONDS = 2 ** 20;

interface JobOrigin {
  app?: string;
  owner: string;
  lane: string;
  /** A bulk job yields to all others. */
  isBulk: boolean;
}

/** Maps an app to its recent owners, and an owner to its recent lanes. */
type Members = Map<string, Set<string>>;

export class Fairness {
  #now: Members = new Map();
  #before: Members = new Map();
  #since = 0;

  priorityOf({ app = '', owner, lane, isBulk }: JobOrigin, now: number): number | undefined {
    const clock = Math.floor(now / 1000) % CLOCK_SECONDS;
    if (isBulk) return clock + 2 * MAX_PENALTY_SECONDS;
    if (now - this.#since >= MEMORY_MS) {
      this.#before = now - this.#since < 2 * MEMORY_MS ? this.#now : new Map();
      [this.#now, this.#since] = [new Map(), now];
    }
    const rank = this.#countWith(`app ${app}`, owner) * this.#countWith(owner, lane);
    return rank <= QUIET_RANK ? undefined : clock + Math.min(rank * SECONDS_PER_RANK, MAX_PENALTY_SECONDS);
  }

  #countWith(group: string, member: string): number {
    const members = (this.#now.get(group) ?? new Set<string>()).add(member);
    this.#now.set(group, members);
    return Math.max(members.size, this.#before.get(group)?.size ?? 0);
  }
}
