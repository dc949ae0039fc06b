import {
  type Activity,
  type Answer,
  type Ask,
  type DeadLetter,
  OPTIONAL_SERVICES,
  QUERIES,
  type QueryName,
  REQUIRED_SERVICES,
  Refusal,
  type ReplayFilter,
  SERVICES,
  type ServiceName,
  sendersOf,
} from '@recado/contracts';
import type { Bus } from '../bus/bus.ts';

const QUICK_ANSWER_MS = 2_000;

/** An operator's side of operations, across all the services. */
export class Operator {
  constructor(private readonly bus: Bus) {}

  /** False for an optional service that has never been started, by the word of the first other service that answers. */
  async isDeployed(service: ServiceName): Promise<boolean> {
    if (!OPTIONAL_SERVICES.includes(service)) return true;
    for (const other of REQUIRED_SERVICES) {
      const asking = this.bus.ask(`${other}.hasStarted`, { service }, QUICK_ANSWER_MS);
      const hasStarted = await asking.catch(() => undefined);
      if (hasStarted !== undefined) return hasStarted;
    }
    return false;
  }

  /** As `Bus.ask`, but if the service has never been started, the refusal says how to start it. */
  askOptional<Name extends QueryName>(name: Name, question: Ask<Name>): Promise<Answer<Name>> {
    const { to } = QUERIES[name];
    return this.bus.ask(name, question).catch(async (error: unknown) => {
      const isSilent = error instanceof Refusal && error.code === 'unavailable';
      if (!isSilent || (await this.isDeployed(to))) throw error;
      throw new Refusal(
        'unavailable',
        `The ${to} service has never been started. Give it a Postgres in ${to.toUpperCase()}_DATABASE_URL, and run "recado serve ${to}" beside the other services, or "recado serve all".`,
      );
    });
  }

  /** Null if the service is silent. */
  activity(service: ServiceName): Promise<Activity | null> {
    return this.bus.ask(`${service}.activity`, {}, QUICK_ANSWER_MS).catch(() => null);
  }

  async deadLetters(limit: number): Promise<{ deadLetters: DeadLetter[]; silent: ServiceName[] }> {
    const { answers, silent } = await this.#askAll((to) => this.bus.ask(`${to}.listDeadLetters`, { limit }));
    const newestFirst = answers.sort((a, b) => b.diedAt.localeCompare(a.diedAt));
    return { deadLetters: newestFirst.slice(0, limit), silent };
  }

  /** Without ids, all of them. */
  async retry(ids?: string[]): Promise<{ retried: string[]; silent: ServiceName[] }> {
    const { answers, silent } = await this.#askAll((to) => this.bus.ask(`${to}.retryDeadLetters`, { ids }));
    return { retried: answers, silent };
  }

  /** Without ids, all the replies and events among them. */
  async dismiss(ids?: string[]): Promise<{ dismissed: string[]; silent: ServiceName[] }> {
    const { answers, silent } = await this.#askAll((to) => this.bus.ask(`${to}.dismissDeadLetters`, { ids }));
    return { dismissed: answers, silent };
  }

  /** Sessions of different users may have the same id. An id alone is refused if it would replay more than one. */
  async requireOneSession(filter: ReplayFilter): Promise<void> {
    const senders = await this.#deployed(sendersOf(filter.receiver));
    const owners = await Promise.all(senders.map((sender) => this.bus.ask(`${sender}.replayOwners`, filter)));
    if (new Set(owners.flat()).size > 1)
      throw new Refusal(
        'invalid-request',
        `Several users have a session "${filter.session}". Give its app and its user too.`,
      );
  }

  async countReplay(filter: ReplayFilter): Promise<number> {
    const senders = await this.#deployed(sendersOf(filter.receiver));
    const counts = await Promise.all(senders.map((sender) => this.bus.ask(`${sender}.countReplay`, filter)));
    return counts.reduce((sum, count) => sum + count, 0);
  }

  /** Replays one page. The caller goes on with `next` until there is none, and so can show progress. */
  async replay(filter: ReplayFilter, cursor = '0:'): Promise<{ count: number; next?: string }> {
    const senders = await this.#deployed(sendersOf(filter.receiver));
    const [, place, after = ''] = /^(\d):([\da-f-]*)$/.exec(cursor) ?? [];
    const sender = senders[Number(place)];
    if (!sender)
      throw new Refusal('invalid-request', 'The cursor must be the "next" of the previous answer.');

    const { count, last } = await this.bus.ask(`${sender}.replay`, { ...filter, after });
    if (last) return { count, next: `${place}:${last}` };
    return sender === senders.at(-1) ? { count } : { count, next: `${Number(place) + 1}:` };
  }

  async #deployed(services: ServiceName[]): Promise<ServiceName[]> {
    const isDeployed = await Promise.all(services.map((service) => this.isDeployed(service)));
    return services.filter((_, at) => isDeployed[at]);
  }

  /** Asks every service, and names those that did not answer. */
  async #askAll<T>(ask: (to: ServiceName) => Promise<T[]>): Promise<{ answers: T[]; silent: ServiceName[] }> {
    const replies = await Promise.all(SERVICES.map((service) => ask(service).catch(() => undefined)));
    return {
      answers: replies.flatMap((reply) => reply ?? []),
      silent: await this.#deployed(SERVICES.filter((_, at) => !replies[at])),
    };
  }
}
