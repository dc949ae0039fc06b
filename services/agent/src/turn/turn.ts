import { setMaxListeners } from 'node:events';
import {
  type Event,
  exchangesOf,
  messageKey,
  type Outcome,
  partsOf,
  type SessionRef,
  textOf,
} from '@recado/contracts';
import type { Bus, Log, Task, Transaction } from '@recado/platform';
import { clean } from '@recado/text';
import { type App, idleTime } from '../app.ts';
import { isInner, marked, marksOf, sumOf } from '../marks.ts';
import type { SessionChange } from '../sessions/log.ts';
import { LiveState } from '../sessions/state.ts';
import { refOf, type SessionRow } from '../sessions/store.ts';
import { OUTCOME_UNKNOWN } from '../tools/results.ts';
import { authorFor, lastEvent, responseEvent, stableId, type Voice } from './events.ts';
import type { Ending } from './next-step.ts';
import { type Opening, openTurn, record } from './record.ts';
import { turnsEnded } from './telemetry.ts';

export type MessageTask = Task<'message.received'>;

/** One attempt at answering one message: what is in the log so far, and the only way to add to it. */
export class Turn {
  readonly ref: SessionRef;
  readonly voice: Voice;
  readonly state: LiveState;
  readonly log: Log;
  /** Aborts when the turn is cancelled, the lease is lost, a commit fails, or the worker must stop. */
  readonly signal: AbortSignal;
  /** The turn's events, and the history that could fit a prompt before them. */
  readonly window: Event[];
  readonly handedOff: boolean;
  readonly isFirst: boolean;

  readonly #session: SessionRow;
  readonly #inherited: ReadonlySet<Event>;
  readonly #failure = new AbortController();
  #appending: Promise<unknown> = Promise.resolve();

  static async open(task: MessageTask, app: App, bus: Bus, cancellation: AbortController): Promise<Turn> {
    const turnId = `e-${messageKey(task.data, task.data.messageId)}`;
    const opening = await task.commit((tx) => openTurn(tx, { app, bus }, turnId, task.data));
    return new Turn(turnId, task, app, bus, cancellation, opening);
  }

  private constructor(
    readonly id: string,
    readonly task: MessageTask,
    readonly app: App,
    readonly bus: Bus,
    private readonly cancellation: AbortController,
    { session, window, state }: Opening,
  ) {
    this.ref = refOf(session);
    this.voice = { invocationId: id, author: authorFor(app.name) };
    this.state = new LiveState(state);
    this.log = task.log;
    this.signal = AbortSignal.any([task.signal, cancellation.signal, this.#failure.signal]);
    // Each running call listens.
    setMaxListeners(0, this.signal);
    this.window = window;
    this.handedOff = session.handedOff;
    this.isFirst =
      window.length === session.lastSeq && window.filter(({ author }) => author === 'user').length === 1;
    this.#session = session;
    this.#inherited = new Set(window);
    this.#noticeCancellation(session);
  }

  /** This turn's own events, from the user's message on, those of its sub-agents included. */
  get events(): Event[] {
    const start = this.window.findLastIndex(
      (event) => event.author === 'user' && event.invocationId === this.id,
    );
    return this.window.slice(start);
  }

  get cancelled(): boolean {
    return this.cancellation.signal.aborted;
  }

  /** Whether an earlier attempt wrote the event, in which case its calls may already have run. */
  inherited(event: Event): boolean {
    return this.#inherited.has(event);
  }

  /** Throws if this attempt can commit nothing more. A cancelled turn still can. */
  throwIfStopped(): void {
    this.task.signal.throwIfAborted();
    this.#failure.signal.throwIfAborted();
  }

  /** Commits an event. Results that arrive together are committed in the order of their arrival. */
  append(event: Event): Promise<void> {
    const { turnId, turnSeq } = this.#session;
    const appended = this.#appending.then(async () => {
      this.#noticeCancellation(
        await this.task.commit((tx) => this.#write(tx, [event], { turnId, turnSeq, idleAt: null })),
      );
      this.window.push(event);
    });
    this.#appending = appended;
    appended.catch((error: unknown) => this.#failure.abort(error));
    return appended;
  }

  /** Closes any open call, and commits the last event together with the outcome. */
  async end(ending: Ending): Promise<void> {
    const { status, error } = ending;
    const { messageId, ended } = this.task.data;
    const said = lastEvent(this.voice, ending);
    const usage = ending.marks?.usage ?? sumOf([...this.events, said].map((event) => marksOf(event).spent));
    const last = marked({ ...said, id: stableId(this.id, 'last'), turnComplete: true }, { messageId, usage });
    // A sub-agent's calls are closed before the call that it was answering.
    const closings = exchangesOf(this.events)
      .filter(({ response }) => !response)
      .sort((a, b) => Number(isInner(b.callEvent)) - Number(isInner(a.callEvent)))
      .map((exchange) => responseEvent(exchange, OUTCOME_UNKNOWN));

    const reply = clean(textOf(partsOf(last)));
    const outcome: Outcome = {
      status,
      reply: reply ? { text: reply } : undefined,
      error: error ? { code: error } : undefined,
      handoffReason: ending.handoffReason,
      usage,
    };
    const change = {
      turnId: null,
      turnSeq: null,
      idleAt: idleTime(this.app),
      handOff: status === 'handed_off',
    };

    await this.task.complete(async (tx) => {
      await this.#write(tx, [...closings, last], change);
      if (!ended) await tx.tell('turn.ended', { ...this.ref, messageId, outcome });
    });
    if (!ended) turnsEnded.inc({ app: this.app.name, status });
    this.log.info({ status, error }, 'the turn ended');
  }

  #write(tx: Transaction, events: Event[], change: SessionChange): Promise<SessionRow> {
    const attempt = this.task.attempt > 1 ? this.task.attempt : undefined;
    const stamped = events.map((event) => marked(event, { attempt }));
    return record(tx, this, this.#session, stamped, change);
  }

  /** The notice of a cancellation can be lost, so every commit looks too. */
  #noticeCancellation({ cancelledUpTo }: SessionRow): void {
    if (this.task.data.seq <= cancelledUpTo) this.cancellation.abort(new Error('The turn was cancelled.'));
  }
}
