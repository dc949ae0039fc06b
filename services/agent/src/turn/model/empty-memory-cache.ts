// The users of whom memory has lately said that it has nothing, so that their turns need not ask it.
import type { Bus } from '@recado/platform';

/** Memory's notice of something new may be lost, so its word is trusted only this long. */
const TRUSTED_MS = 60_000;
const MAX_USERS = 50_000;

class Strangers {
  readonly #users = new Map<string, { until: number }>();

  constructor(bus: Bus) {
    bus.listen('remembered', 'all', (user) => this.#users.delete(user));
  }

  has(user: string): boolean {
    return (this.#users.get(user)?.until ?? 0) > Date.now();
  }

  /** The user's place is taken before the question goes out, so that a notice which overtakes the answer counts. */
  async ask<Answer extends { hasNoMemories?: boolean }>(
    user: string,
    ask: () => Promise<Answer>,
  ): Promise<Answer> {
    if (this.#users.size >= MAX_USERS) this.#users.clear();
    const place = { until: 0 };
    this.#users.set(user, place);
    const answer = await ask();
    if (answer.hasNoMemories) place.until = Date.now() + TRUSTED_MS;
    return answer;
  }
}

const byBus = new WeakMap<Bus, Strangers>();

export function strangersOf(bus: Bus): Strangers {
  const strangers = byBus.get(bus) ?? new Strangers(bus);
  byBus.set(bus, strangers);
  return strangers;
}
