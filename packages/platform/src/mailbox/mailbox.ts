import {
  type FactData,
  type FactName,
  type Owner,
  Refusal,
  type ServiceName,
  type Workload,
} from '@recado/contracts';
import type { Bus } from '../bus/bus.ts';
import type { Database } from '../database/database.ts';
import { type Sql, sql } from '../database/sql.ts';
import type { Log } from '../log.ts';
import type { Waker } from '../queue/queue.ts';
import { Generations } from './generations.ts';
import { type GroupCommit, groupCommit } from './group-commit.ts';
import { type Claim, Inbox } from './inbox.ts';
import { Outbox } from './outbox.ts';

/** A transaction that can tell facts. They are published if it commits, and only then. */
export interface Transaction extends Sql {
  tell<Name extends FactName>(type: Name, data: FactData<Name>): Promise<void>;
  afterCommit(effect: () => void): void;
}

export interface MailboxParts {
  service: ServiceName;
  db: Database;
  bus: Bus;
  waker: Waker;
  log: Log;
  /** Deletes what the service itself holds on an owner. */
  erase(tx: Sql, owner: string): Promise<void>;
}

/** A service's outbox, inbox and generations: the one way in which any service writes. */
export class Mailbox {
  readonly outbox: Outbox;
  readonly inbox: Inbox;
  readonly generations: Generations;

  constructor(private readonly parts: MailboxParts) {
    const { service, db, bus, log } = parts;
    this.outbox = new Outbox(service, db, bus, log);
    this.inbox = new Inbox(service);
    this.generations = new Generations(service);
  }

  async transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    let effects: (() => void)[] = [];
    const result = await this.parts.db.transaction((tx) => {
      effects = [];
      const afterCommit = (effect: () => void): void => void effects.push(effect);
      const tell: Transaction['tell'] = async (type, data) => {
        for (const envelope of await this.outbox.add(tx, type, data))
          afterCommit(() => this.outbox.send(envelope));
      };
      return work(Object.assign(tx, { tell, afterCommit }));
    });
    for (const effect of effects) effect();
    return result;
  }

  /** For a brief write on a hot path. It shares its transaction with others of the moment that have another key. */
  readonly inGroup: GroupCommit<Transaction> = groupCommit((work) => this.transaction(work));

  /** Claims have groups of their own, since they do not wait for the disk. */
  readonly #claims: GroupCommit<Sql> = groupCommit((work) => this.parts.db.transaction(work));

  claim(lane: string, leaseMs: number): Promise<Claim | undefined> {
    return this.#claims(lane, (tx) => this.inbox.claim(tx, lane, leaseMs));
  }

  generationOf(owner: string): Promise<number> {
    return this.generations.read(this.parts.db, owner);
  }

  /** A write in the owner's present generation. For ingest, where generations come from. */
  writeAsPresent<T>(owner: string, work: (tx: Transaction, generation: number) => Promise<T>): Promise<T> {
    return this.transaction(async (tx) => work(tx, await this.generations.holdOne(tx, owner)));
  }

  /** Starts the owner's next generation, which deletes all of the earlier one, and then writes in it. */
  writeAsNext<T>(owner: string, work: (tx: Transaction, generation: number) => Promise<T>): Promise<T> {
    return this.transaction(async (tx) => {
      const generation = (await this.generations.holdOne(tx, owner, 'update')) + 1;
      await this.#raise(tx, { key: owner, generation });
      return work(tx, generation);
    });
  }

  /** A write in a generation that another service named. It is refused if that generation is over. */
  async writeAs<T>(owner: Owner, work: (tx: Transaction) => Promise<T>): Promise<T> {
    await this.admit(owner);
    return this.writeAsPresent(owner.key, (tx, present) => {
      if (present !== owner.generation) throw erased();
      return work(tx);
    });
  }

  /** Catches up with the generation that a query names, so that no read sees what was erased. */
  async admit(owner: Owner): Promise<void> {
    const known = await this.generationOf(owner.key);
    if (known > owner.generation) throw erased();
    if (known < owner.generation) await this.catchUp(owner);
  }

  /** Moves on to a generation that another service named, unless it is known already. */
  async catchUp(owner: Owner): Promise<void> {
    await this.transaction(async (tx) => {
      const known = await this.generations.holdOne(tx, owner.key, 'update');
      if (known < owner.generation) await this.#raise(tx, owner);
    });
  }

  async #raise(tx: Transaction, { key, generation }: Owner): Promise<void> {
    await this.generations.raise(tx, key, generation);
    await this.parts.erase(tx, key);
    tx.afterCommit(() => {
      this.parts.bus.transport
        .purge({ key, generation: generation - 1 })
        .catch((err: unknown) =>
          this.parts.log.debug({ err }, 'older facts stay on the bus until they are read'),
        );
    });
  }

  /** Lets a lane that is waiting to retry run now. */
  async hurry(tx: Transaction, lane: string): Promise<void> {
    await this.inbox.hurry(tx, lane);
    tx.afterCommit(() => this.parts.waker.now('retry', { lane }, lane));
  }

  /** One statement, so that work moving from the inbox to the outbox is counted in one of them. */
  workload(): Promise<Workload> {
    const [inbox, outbox] = ['inbox', 'outbox'].map((table) => sql.id(`${this.parts.service}_${table}`));
    return this.parts.db.one(sql`
      select
        (select count(*) from ${inbox} where state = 'open') +
        (select count(*) from ${outbox} where closed_at is null) as backlog,
        (select count(*) from ${inbox} where state = 'dead') as dead_letters`);
  }
}

const erased = (): Refusal => new Refusal('erased', 'The user was erased while this request was on its way.');
