// How far a reply has got among its requests, and the commits that record it.
import { type Delivery, userKey } from '@recado/contracts';
import {
  type PermanentFailure,
  type ServiceContext,
  sql,
  type Table,
  type Task,
  type Transaction,
} from '@recado/platform';
import { type News, PENDING } from './pieces.ts';
import { FileRefused, pieceOf, type Reply } from './sender.ts';
import { updateDelivery } from './status.ts';

/** How much of a reply is sent. A row holds only hashes, and goes when its reply is whole. */
export const deliveriesTable: Table = {
  name: 'ingest_deliveries',
  belongsTo: 'user',
  expiry: 'never',
  export: 'derived',
};

export type ReplyTask = Task<'reply.due'>;

export const failedBy = ({ message }: Error): Delivery => ({ status: 'failed', detail: message });

/** Each commit records the news of the request that is next. */
export class Progress {
  readonly reply: Reply;

  private constructor(
    private readonly task: ReplyTask,
    public stepsDone: number,
    readonly isResumed: boolean,
  ) {
    this.reply = { ...task.data, id: task.id };
  }

  /** The request at which an earlier task stopped may be recorded as failed, and is pending again. */
  static async resume(task: ReplyTask, { db }: ServiceContext): Promise<Progress> {
    const saved = await db.first<{ stepsDone: number }>(
      sql`select steps_done from ingest_deliveries where id = ${task.id}`,
    );
    const progress = new Progress(task, saved?.stepsDone ?? 0, saved !== undefined);
    if (saved) await task.commit((tx) => progress.#record(tx, PENDING, false));
    return progress;
  }

  async advance(news: News | FileRefused): Promise<void> {
    await this.task.checkpoint((tx) =>
      Promise.all([this.#record(tx, news, false), this.#save(tx, this.stepsDone + 1)]),
    );
    this.stepsDone++;
  }

  end(news: News | FileRefused): Promise<void> {
    return this.task.complete((tx) =>
      Promise.all([
        this.#record(tx, news, true),
        tx.write(sql`delete from ingest_deliveries where id = ${this.reply.id}`),
      ]),
    );
  }

  /** Makes the reply a dead letter. */
  async fail(failure: PermanentFailure): Promise<never> {
    await this.task.commit((tx) =>
      Promise.all([this.#record(tx, failedBy(failure), true), this.#save(tx, this.stepsDone)]),
    );
    throw failure;
  }

  /** A file that was refused becomes a dead letter of its own. */
  async #record(tx: Transaction, news: News | FileRefused, isEnd: boolean): Promise<void> {
    const { reply } = this;
    const step = reply.resend?.step ?? this.stepsDone;
    if (news instanceof FileRefused) await publishAgain(tx, reply, step, { failure: news.message });
    const isLast = isEnd && reply.outcome !== undefined && !reply.resend;
    await updateDelivery(
      tx,
      reply,
      { [pieceOf(reply, step)]: news instanceof FileRefused ? failedBy(news) : news },
      isLast,
    );
  }

  #save(tx: Transaction, stepsDone: number): Promise<void> {
    const row = { id: this.reply.id, owner: userKey(this.reply), stepsDone };
    return tx.insert('ingest_deliveries', [row], { key: 'id', set: sql`steps_done = ${stepsDone}` });
  }
}

/** Publishes one request of a reply as a reply of its own, whose time for retries starts now. With a `failure` it is a dead letter first. */
export function publishAgain(
  tx: Transaction,
  reply: Reply,
  step: number,
  { failure, seq }: { failure?: string; seq?: number },
): Promise<void> {
  const { id: _id, ...data } = reply;
  return tx.publish('reply.due', {
    ...data,
    seq,
    piece: pieceOf(reply, step),
    resend: { step, failure },
    endedAt: Date.now(),
  });
}
