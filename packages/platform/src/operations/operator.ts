import { Refusal, SERVICES, type ServiceName } from '@recado/contracts';
import type { Bus } from '../bus/bus.ts';
import {
  type Activity,
  type DeadLetter,
  OPERATIONS,
  type OperationAnswer,
  type OperationAsk,
  type OperationName,
  type ReplayFilter,
} from './contract.ts';

const ACTIVITY_TIMEOUT_MS = 2_000;

/** Who tells each service its facts. Ingest comes first, so that an erasure is replayed before anything else. */
const SENDERS: Record<ServiceName, ServiceName[]> = {
  ingest: ['agent'],
  agent: ['ingest'],
  memory: ['ingest', 'agent'],
  embedding: ['ingest', 'memory'],
};

/** An operator's side of operations, across all the services. */
export class Operator {
  constructor(private readonly bus: Bus) {}

  #ask<Name extends OperationName>(
    to: ServiceName,
    name: Name,
    ask: OperationAsk<Name>,
    timeoutMs?: number,
  ): Promise<OperationAnswer<Name>> {
    return this.bus.request(
      `${to}.${name}`,
      { to, answer: OPERATIONS[name].answer },
      ask,
      timeoutMs,
    ) as Promise<OperationAnswer<Name>>;
  }

  /** Asks every service, and names those that did not answer. */
  async #askAll<Name extends OperationName>(
    name: Name,
    ask: OperationAsk<Name>,
  ): Promise<{ answers: OperationAnswer<Name>[]; silent: ServiceName[] }> {
    const replies = await Promise.allSettled(SERVICES.map((service) => this.#ask(service, name, ask)));
    return {
      answers: replies.flatMap((reply) => (reply.status === 'fulfilled' ? [reply.value] : [])),
      silent: SERVICES.filter((_, index) => replies[index]?.status === 'rejected'),
    };
  }

  /** Null if the service is silent. */
  activity(service: ServiceName): Promise<Activity | null> {
    return this.#ask(service, 'activity', {}, ACTIVITY_TIMEOUT_MS).catch(() => null);
  }

  async deadLetters(limit: number): Promise<{ deadLetters: DeadLetter[]; silent: ServiceName[] }> {
    const { answers, silent } = await this.#askAll('listDeadLetters', { limit });
    const newestFirst = answers.flat().sort((a, b) => b.diedAt.localeCompare(a.diedAt));
    return { deadLetters: newestFirst.slice(0, limit), silent };
  }

  /** Without ids, all of them. */
  async retry(ids?: string[]): Promise<{ retried: string[]; silent: ServiceName[] }> {
    const { answers, silent } = await this.#askAll('retryDeadLetters', { ids });
    return { retried: answers.flat(), silent };
  }

  async countReplay(filter: ReplayFilter): Promise<number> {
    const counts = await Promise.all(
      SENDERS[filter.receiver].map((sender) => this.#ask(sender, 'countReplay', filter)),
    );
    return counts.reduce((sum, count) => sum + count, 0);
  }

  /** Replays one page. The caller goes on with `next` until there is none, and so can show progress. */
  async replay(filter: ReplayFilter, cursor = '0:'): Promise<{ count: number; next?: string }> {
    const senders = SENDERS[filter.receiver];
    const [, place, after = ''] = /^(\d):([\da-f-]*)$/.exec(cursor) ?? [];
    const sender = senders[Number(place)];
    if (!sender)
      throw new Refusal('invalid-request', 'The cursor must be the "next" of the previous answer.');

    const { count, last } = await this.#ask(sender, 'replay', { ...filter, after });
    if (last) return { count, next: `${place}:${last}` };
    return sender === senders.at(-1) ? { count } : { count, next: `${Number(place) + 1}:` };
  }
}
