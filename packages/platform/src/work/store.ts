import { type FactData, type FactName, type Owner, Refusal, type ServiceName } from '@recado/contracts';
import { inBatches } from '../batch.ts';
import type { Bus } from '../bus/bus.ts';
import { type BatchedCommit, batchedCommits } from '../database/commits.ts';
import type { Database } from '../database/database.ts';
import type { Sql, Statement } from '../database/sql.ts';
import type { Log } from '../log.ts';
import { Generations } from './generations.ts';
import { Inbox } from './inbox.ts';
import type { Jobs } from './jobs.ts';
import { Outbox, type Reviser } from './outbox.ts';

/** A transaction that can tell facts. They are published if it commits, and only then. */
export interface Transaction extends Sql {
  /** The outbox holds `kept` in place of the data, if the service's `revise` can make the one from the other. */
  publish<Name extends FactName>(type: Name, data: FactData<Name>, kept?: FactData<Name>): Promise<void>;
  afterCommit(effect: () => void): void;
}

interface StoreParts {
  service: ServiceName;
  db: Database;
  bus: Bus;
  jobs: Jobs;
  log: Log;
  /** Deletes what the service itself holds on an owner. */
  erase(tx: Sql, owner: string): Promise<void>;
  revise?: Reviser;
}

/** A service's outbox, inbox and generations: the one way in which any service writes. */
export class Store {
  readonly outbox: Outbox;
  readonly inbox: Inbox;
  readonly generations: Generations;

  constructor(private readonly parts: StoreParts) {
    const { service, db, bus, log, revise } = parts;
    this.outbox = new Outbox(service, db, bus, log, revise);
    this.inbox = new Inbox(service);
    this.generations = new Generations(service);
  }

  async transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    let effects: (() => void)[] = [];
    const result = await this.parts.db.transaction((tx) => {
      effects = [];
      const afterCommit = (effect: () => void): void => void effects.push(effect);
      const publish: Transaction['publish'] = async (type, data, kept) => {
        for (const envelope of await this.outbox.add(tx, type, data, kept))
          afterCommit(() => this.outbox.send(envelope));
      };
      return work(Object.assign(tx, { publish, afterCommit }));
    });
    for (const effect of effects) effect();
    return result;
  }

  /** For a brief write on a hot path. It shares its transaction with others of the moment that have another key. */
  readonly inBatch: BatchedCommit<Transaction> = batchedCommits((work) => this.transaction(work));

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

  /** Ends the rest of these lanes, and sees to it that the next fact of each has a job. */
  async wake(tx: Transaction, lanes: string[]): Promise<void> {
    const heads = await this.inbox.wake(tx, lanes);
    tx.afterCommit(() => void heads().then((ready) => this.parts.jobs.ensure(ready)));
  }

  /** Gives dead letters a fresh set of attempts, and returns their ids. */
  async revive(which: Statement): Promise<string[]> {
    const dead = await this.inbox.dead(this.parts.db, which);
    for (const batch of inBatches(dead, 100)) {
      await this.transaction(async (tx) => {
        await this.inbox.reopen(tx, batch);
        await this.wake(tx, [...new Set(batch.map(({ lane }) => lane))]);
      });
    }
    return dead.map(({ id }) => id);
  }
}

const erased = (): Refusal => new Refusal('erased', 'The user was erased while this request was on its way.');
