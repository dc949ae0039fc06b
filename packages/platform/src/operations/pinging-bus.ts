// A frozen copy of a service stays connected to the bus, and the queries that are routed to it time out.
import {
  type Answer,
  type Ask,
  type Copy,
  QUERIES,
  type QueryName,
  SERVICES,
  type ServiceName,
} from '@recado/contracts';
import { Bus } from '../bus/bus.ts';
import type { Transport } from '../bus/transport.ts';
import type { Stop } from '../lifecycle.ts';
import type { Log } from '../log.ts';
import { onAnnouncement } from './presence.ts';

const PING_MS = 2_000;

export interface PingedCopy extends Copy {
  heardAt: number;
  state: 'there' | 'frozen' | 'gone';
}

/** A bus that pings the copies of a service before each query, and asks the first that answers. */
export class PingingBus extends Bus {
  readonly #copies = new Map<string, Omit<PingedCopy, 'state'>>();
  readonly #heardAt = new Map<ServiceName, number>();
  readonly #stops: Stop[];

  constructor(transport: Transport, log: Log) {
    super(transport, log);
    this.#stops = SERVICES.map((service) =>
      onAnnouncement(transport, service, (copy) => {
        this.#heardAt.set(service, Date.now());
        this.#copies.set(copy.id, { ...copy, heardAt: Date.now() });
      }),
    );
  }

  stop(): void {
    for (const stop of this.#stops) stop();
  }

  /** When a copy of the service last announced itself, if one has since this process started. */
  heardAt(service: ServiceName): number | undefined {
    return this.#heardAt.get(service);
  }

  /** Pings each copy that has announced itself. Those that are gone are forgotten. */
  call(service: ServiceName): Promise<PingedCopy>[] {
    const copies = [...this.#copies.values()].filter((copy) => copy.service === service);
    return copies.map(async (copy) => {
      const startedAt = Date.now();
      const state = await super.ask(`${service}.ping`, {}, PING_MS, undefined, copy.id).then(
        (): PingedCopy['state'] => 'there',
        // A ping to a copy that has exited fails at once, and one to a frozen copy times out.
        () => (Date.now() - startedAt > PING_MS / 2 ? 'frozen' : 'gone'),
      );
      if (state === 'gone') this.#copies.delete(copy.id);
      return { ...copy, state };
    });
  }

  override async ask<Name extends QueryName>(
    name: Name,
    question: Ask<Name>,
    timeoutMs?: number,
    signal?: AbortSignal,
  ): Promise<Answer<Name>> {
    const pings = this.call(QUERIES[name].to).map(async (called) => {
      const { id, state } = await called;
      return state === 'there' ? id : Promise.reject(state);
    });
    return super.ask(name, question, timeoutMs, signal, await Promise.any(pings).catch(() => undefined));
  }
}
