import {
  type Activity,
  type DeadLetter,
  Refusal,
  type ReplayFilter,
  SERVICES,
  type ServiceName,
  sendersOf,
} from '@recado/contracts';
import type { Bus } from '../bus/bus.ts';

const ACTIVITY_TIMEOUT_MS = 2_000;

/** An operator's side of operations, across all the services. */
export class Operator {
  constructor(private readonly bus: Bus) {}

  /** Null if the service is silent. */
  activity(service: ServiceName): Promise<Activity | null> {
    return this.bus.ask(`${service}.activity`, {}, ACTIVITY_TIMEOUT_MS).catch(() => null);
  }

  async deadLetters(limit: number): Promise<{ deadLetters: DeadLetter[]; silent: ServiceName[] }> {
    const { answers, silent } = await askAll((to) => this.bus.ask(`${to}.listDeadLetters`, { limit }));
    const newestFirst = answers.sort((a, b) => b.diedAt.localeCompare(a.diedAt));
    return { deadLetters: newestFirst.slice(0, limit), silent };
  }

  /** Without ids, all of them. */
  async retry(ids?: string[]): Promise<{ retried: string[]; silent: ServiceName[] }> {
    const { answers, silent } = await askAll((to) => this.bus.ask(`${to}.retryDeadLetters`, { ids }));
    return { retried: answers, silent };
  }

  /** Without ids, all the replies among them. */
  async dismiss(ids?: string[]): Promise<{ dismissed: string[]; silent: ServiceName[] }> {
    const { answers, silent } = await askAll((to) => this.bus.ask(`${to}.dismissDeadLetters`, { ids }));
    return { dismissed: answers, silent };
  }

  /** Sessions of different users may have the same id. An id alone is refused if it would replay more than one. */
  async requireOneSession(filter: ReplayFilter): Promise<void> {
    const owners = await Promise.all(
      sendersOf(filter.receiver).map((sender) => this.bus.ask(`${sender}.replayOwners`, filter)),
    );
    if (new Set(owners.flat()).size > 1)
      throw new Refusal(
        'invalid-request',
        `Several users have a session "${filter.session}". Give its app and its user too.`,
      );
  }

  async countReplay(filter: ReplayFilter): Promise<number> {
    const counts = await Promise.all(
      sendersOf(filter.receiver).map((sender) => this.bus.ask(`${sender}.countReplay`, filter)),
    );
    return counts.reduce((sum, count) => sum + count, 0);
  }

  /** Replays one page. The caller goes on with `next` until there is none, and so can show progress. */
  async replay(filter: ReplayFilter, cursor = '0:'): Promise<{ count: number; next?: string }> {
    const senders = sendersOf(filter.receiver);
    const [, place, after = ''] = /^(\d):([\da-f-]*)$/.exec(cursor) ?? [];
    const sender = senders[Number(place)];
    if (!sender)
      throw new Refusal('invalid-request', 'The cursor must be the "next" of the previous answer.');

    const { count, last } = await this.bus.ask(`${sender}.replay`, { ...filter, after });
    if (last) return { count, next: `${place}:${last}` };
    return sender === senders.at(-1) ? { count } : { count, next: `${Number(place) + 1}:` };
  }
}

/** Asks every service, and names those that did not answer. */
async function askAll<T>(
  ask: (to: ServiceName) => Promise<T[]>,
): Promise<{ answers: T[]; silent: ServiceName[] }> {
  const replies = await Promise.all(SERVICES.map((service) => ask(service).catch(() => undefined)));
  return {
    answers: replies.flatMap((reply) => reply ?? []),
    silent: SERVICES.filter((_, at) => !replies[at]),
  };
}
