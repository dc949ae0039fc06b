import {
  type FactData,
  type FactName,
  type Measurement,
  type Owner,
  Refusal,
  readFact,
  type ServiceName,
  writeFact,
} from '@recado/contracts';
import { inBatches } from '../batch.ts';
import type { Bus } from '../bus/bus.ts';
import { type BatchedCommit, batchedCommits } from '../database/commits.ts';
import type { Database } from '../database/database.ts';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import type { Log } from '../log.ts';
import { deleteOwnerRows, deleteSessionRows } from './deletion.ts';
import { firstIdAt } from './envelopes.ts';
import { Generations } from './generations.ts';
import { type Head, Inbox } from './inbox.ts';
import { StoredLeases } from './leases.ts';
import { Measurements, saveMeasurements } from './measurements.ts';
import { hasUnreceived, Outbox, type References } from './outbox.ts';
import type { Table } from './tables.ts';
import type { Transaction } from './transaction.ts';

/** For facts that are needed only with some setting. A `publish` of one whose condition fails does nothing. */
export type PublishConditions = { [Name in FactName]?: (data: FactData<Name>) => boolean };

interface StoreParts {
  service: ServiceName;
  db: Database;
  bus: Bus;
  jobs: { ensure(heads: Head[]): Promise<unknown> };
  log: Log;
  tables: Table[];
  references: References;
  publishIf: PublishConditions;
}

/** Some of an owner's facts. `session` is a session's own id, and `before` a time. */
interface FactFilter {
  owner: string;
  session?: string;
  lane?: string;
  only?: FactName;
  except?: FactName;
  before?: number;
}

/** A service's outbox, inbox and generations: the one way in which any service writes. */
export class Store {
  readonly outbox: Outbox;
  readonly inbox: Inbox;
  readonly leases: StoredLeases;
  readonly generations: Generations;
  readonly measurements: Measurements;

  constructor(private readonly parts: StoreParts) {
    const { service, db, bus, log, references } = parts;
    this.outbox = new Outbox(service, db, bus, log, references);
    this.inbox = new Inbox(service);
    this.leases = new StoredLeases(service);
    this.generations = new Generations(service);
    this.measurements = new Measurements(
      service,
      this.outbox.subscribers,
      (work) => this.transaction(work),
      log,
    );
  }

  async transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    let effects: (() => void)[] = [];
    const result = await this.parts.db.transaction(async (tx) => {
      effects = [];
      const afterCommit = (effect: () => void): void => void effects.push(effect);
      const publish: Transaction['publish'] = async (type, data) => {
        if (this.parts.publishIf[type]?.(data) === false) return;
        for (const envelope of await this.outbox.add(tx, type, data))
          afterCommit(() => this.outbox.send(envelope));
      };
      const measured: Measurement[] = [];
      const measure: Transaction['measure'] = (...measurements) => void measured.push(...measurements);
      const result = await work(Object.assign(tx, { publish, measure, afterCommit }));
      if (measured.length > 0) {
        await saveMeasurements(tx, this.parts.service, measured);
        afterCommit(() => this.measurements.publishSoon());
      }
      return result;
    });
    for (const effect of effects) effect();
    return result;
  }

  /** For a brief write on a hot path. It shares one transaction with concurrent writes that have a different key. */
  readonly inBatch: BatchedCommit<Transaction> = batchedCommits((work) => this.transaction(work));

  async generationOf(owner: string): Promise<number> {
    return (await this.generations.read(this.parts.db, owner)).generation;
  }

  /** Writes in the owner's current generation, which stays locked until the commit. */
  writeAsCurrent<T>(owner: string, work: (tx: Transaction, generation: number) => Promise<T>): Promise<T> {
    return this.transaction(async (tx) => work(tx, await this.generations.lockOne(tx, owner)));
  }

  /** Starts the owner's next generation, which deletes all of the earlier one, and then writes in it. */
  writeAsNext<T>(owner: string, work: (tx: Transaction, generation: number) => Promise<T>): Promise<T> {
    return this.transaction(async (tx) => {
      const generation = (await this.generations.lockOne(tx, owner, 'update')) + 1;
      await this.#raise(tx, { key: owner, generation });
      return work(tx, generation);
    });
  }

  /** A write in a generation that another service named. It is refused if that generation is over. */
  async writeAs<T>(owner: Owner, work: (tx: Transaction) => Promise<T>): Promise<T> {
    await this.requireGeneration(owner);
    return this.writeAsCurrent(owner.key, (tx, current) => {
      if (current !== owner.generation) throw erased();
      return work(tx);
    });
  }

  /** Moves on to the generation that a query names, so that no read sees what was erased. Refuses an earlier one. */
  async requireGeneration(owner: Owner): Promise<void> {
    const known = await this.generationOf(owner.key);
    if (known > owner.generation) throw erased();
    if (known < owner.generation) await this.advanceTo(owner);
  }

  /** Moves on to a generation that another service named, unless it is known already. */
  async advanceTo(owner: Owner): Promise<void> {
    await this.transaction(async (tx) => {
      const known = await this.generations.lockOne(tx, owner.key, 'update');
      if (known < owner.generation) await this.#raise(tx, owner);
    });
  }

  async #raise(tx: Transaction, { key, generation }: Owner): Promise<void> {
    await this.generations.raise(tx, key, generation);
    await deleteOwnerRows(tx, this.parts.tables, key);
    tx.afterCommit(() => {
      this.parts.bus.transport
        .purge({ key, generation: generation - 1 })
        .catch((err: unknown) =>
          this.parts.log.debug({ err }, 'older facts stay on the bus until they are read'),
        );
    });
  }

  /** Deletes the rows of the session of this key, in every table that is declared as a session's. */
  deleteSession(tx: Sql, session: string, cause: 'deleted' | 'expired' = 'deleted'): Promise<void> {
    return deleteSessionRows(tx, this.parts.tables, session, cause);
  }

  /** Deletes the copies of these facts that are kept for replay or as dead letters. Work in progress goes on. */
  async discardFacts(tx: Sql, { owner, session, lane, only, except, before }: FactFilter): Promise<void> {
    const conditions = [
      sql`owner = ${owner}`,
      session && sql`session = ${session}`,
      lane && sql`lane = ${lane}`,
      only && sql`type = ${only}`,
      except && sql`type <> ${except}`,
      before !== undefined && sql`id < ${firstIdAt(before)}`,
    ];
    const which = sql.join(conditions.filter(Boolean), ' and ');
    await this.outbox.discard(tx, which);
    await this.inbox.discardDead(tx, which);
  }

  /** Takes deleted words out of an owner's dead letters, so that neither they nor their retry has them. */
  redactDead<Name extends FactName>(
    tx: Sql,
    { owner, only }: { owner: string; only: Name },
    redact: (data: FactData<Name>) => FactData<Name>,
  ): Promise<void> {
    return this.inbox.rewriteDead(tx, sql`owner = ${owner} and type = ${only}`, (fact) =>
      writeFact(only, redact(readFact(fact).data as FactData<Name>)),
    );
  }

  /** Whether a fact of this lane is on its way from this service, or is being worked on in it. */
  async isBusy(lane: string): Promise<boolean> {
    const { service, db } = this.parts;
    const isOpen = sql`exists (select 1 from ${this.inbox.unfinished} where lane = ${lane} and state = 'open')`;
    const busy = sql`select ${hasUnreceived(service, sql`${lane}`)} or ${isOpen} as is_busy`;
    return Boolean((await db.one<{ isBusy: unknown }>(busy)).isBusy);
  }

  /** Ends the delay of these lanes, and sees to it that the next fact of each has a job. */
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
