import { setMaxListeners } from 'node:events';
import {
  type Event,
  exchangesOf,
  type FunctionCall,
  type FunctionResponse,
  type Outcome,
  partsOf,
  type SessionRef,
  sumOf,
  type TurnInput,
  textOf,
} from '@recado/contracts';
import {
  type Bus,
  type Log,
  Outage,
  type ServiceContext,
  type Task,
  type Transaction,
} from '@recado/platform';
import { clean } from '@recado/text';
import { type App, idleTime } from '../app.ts';
import { isInner, marked, marksOf } from '../marks.ts';
import { opensTurn } from '../prompt/window.ts';
import type { SessionChange } from '../sessions/log.ts';
import { LiveState } from '../sessions/state.ts';
import { refOf, type SessionRow } from '../sessions/store.ts';
import { OUTCOME_UNKNOWN } from '../tools/results.ts';
import {
  authorFor,
  invocationIdOf,
  lastEvent,
  newEvent,
  responseEvent,
  stableId,
  type Voice,
} from './events.ts';
import { identityOf } from './loop-guard.ts';
import type { Ending } from './next-step.ts';
import { DELAY_REPLY_MS } from './patience.ts';
import { type Opening, openTurn, record } from './record.ts';
import { opensRetry, withRetriesJoined } from './retries.ts';
import { turnsEnded } from './telemetry.ts';

export type InputTask = Task<'input.accepted'>;

/** One task's part in answering an input: what is in the log so far, and the only way to add to it. */
export class Turn {
  readonly ref: SessionRef;
  readonly voice: Voice;
  readonly state: LiveState;
  readonly log: Log;
  readonly bus: Bus;
  /** Aborts when the turn is cancelled, the lease is lost, a commit fails, or the worker must stop. */
  readonly signal: AbortSignal;
  /** The turn's events, and the history that could fit a prompt before them. */
  readonly window: Event[];
  readonly handedOff: boolean;
  readonly isFirst: boolean;

  readonly #session: SessionRow;
  readonly #inherited: ReadonlySet<Event>;
  readonly #attempt: number | undefined;
  readonly #failure = new AbortController();
  #appending: Promise<unknown> = Promise.resolve();

  static async open(
    task: InputTask,
    input: TurnInput,
    app: App,
    context: ServiceContext,
    cancellation: AbortController,
  ): Promise<Turn> {
    const opening = await task.commit((tx) => openTurn(tx, { app, bus: context.bus }, input));
    return new Turn(task, input, app, context, cancellation, opening);
  }

  private constructor(
    readonly task: InputTask,
    readonly input: TurnInput,
    readonly app: App,
    readonly context: ServiceContext,
    private readonly cancellation: AbortController,
    { session, window, state, isResumed }: Opening,
  ) {
    this.ref = refOf(session);
    this.voice = { invocationId: invocationIdOf(input), author: authorFor(app.name) };
    this.bus = context.bus;
    this.state = new LiveState(state);
    this.log = task.log;
    this.signal = AbortSignal.any([task.signal, cancellation.signal, this.#failure.signal]);
    // Each running call listens.
    setMaxListeners(0, this.signal);
    this.window = withRetriesJoined(window);
    this.handedOff = session.handedOff;
    this.isFirst =
      window.length === session.lastSeq &&
      window.filter((event) => event.author === 'user' && !opensRetry(event)).length === 1;
    this.#session = session;
    this.#inherited = new Set(window);
    const attempts = this.#sinceInput.map((event) => marksOf(event).attempt ?? 1);
    this.#attempt = isResumed ? Math.max(task.fact.attempts, 1 + Math.max(...attempts)) : undefined;
    this.#noticeCancellation(session);
  }

  /** This turn's own events, from the user's message on, those of its sub-agents included. */
  get events(): Event[] {
    const isOwn = (event: Event): boolean => event.invocationId === this.voice.invocationId;
    const start = this.window.findLastIndex((event) => isOwn(event) && opensTurn(event));
    return start < 0 ? this.#sinceInput : this.window.slice(start);
  }

  /** Fewer than `events` only in a retry. */
  get #sinceInput(): Event[] {
    const firstId = stableId(this.input, 'first');
    return this.window.slice(this.window.findLastIndex(({ id }) => id === firstId));
  }

  /** In a retry: the response that the same call got before the turn failed. */
  responseBeforeRetry(call: FunctionCall): FunctionResponse | undefined {
    const before = exchangesOf(this.events.slice(0, -this.#sinceInput.length));
    return before.findLast((exchange) => identityOf(exchange.call) === identityOf(call))?.response;
  }

  get cancelled(): boolean {
    return this.cancellation.signal.aborted;
  }

  /** Whether an earlier task wrote the event, in which case its calls may already have run. */
  inherited(event: Event): boolean {
    return this.#inherited.has(event);
  }

  /** Throws if this task can commit nothing more. A cancelled turn still can. */
  throwIfStopped(): void {
    this.task.signal.throwIfAborted();
    this.#failure.signal.throwIfAborted();
  }

  /** Commits a step. Results that arrive together are committed in the order of their arrival. */
  append(event: Event): Promise<void> {
    return this.#inOrder(event, (write) => this.task.advance(write));
  }

  /** Commits an event that brings the turn no further, such as the record of a failed call. */
  note(event: Event): Promise<void> {
    return this.#inOrder(event, (write) => this.task.commit(write));
  }

  /** Throws what has interrupted the turn. If that is an outage, the user hears of it in time, and once. */
  async rest(error: unknown): Promise<never> {
    const text = this.app.delayReply;
    if (!(error instanceof Outage) || !text || this.#sinceInput.some((event) => marksOf(event).delayReply))
      throw error;
    const dueInMs = DELAY_REPLY_MS - (this.task.waitedMs ?? 0);
    if (dueInMs > 0) throw error.within(dueInMs);

    const reply = { ...this.ref, messageId: this.input.messageId, number: 1, text };
    await this.#inOrder(marked(newEvent(this.voice, 'model', []), { delayReply: text }), (write) =>
      this.task.commit((tx) => tx.tell('reply.written', reply).then(() => write(tx))),
    );
    throw error;
  }

  #inOrder(
    event: Event,
    commit: (write: (tx: Transaction) => Promise<SessionRow>) => Promise<SessionRow>,
  ): Promise<void> {
    const { turnId, turnSeq } = this.#session;
    const appended = this.#appending.then(async () => {
      this.#noticeCancellation(
        await commit((tx) => this.#write(tx, [event], { turnId, turnSeq, idleAt: null })),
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
    const { messageId, ended } = this.input;
    const said = lastEvent(this.voice, ending);
    const usage =
      ending.marks?.usage ?? sumOf([...this.#sinceInput, said].map((event) => marksOf(event).spent));
    const last = marked(
      { ...said, id: stableId(this.input, 'last'), turnComplete: true },
      { messageId, usage },
    );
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
    }, ending.cause);
    if (!ended) turnsEnded.inc({ app: this.app.name, status });
    this.log.info({ status, error }, 'the turn ended');
  }

  #write(tx: Transaction, events: Event[], change: SessionChange): Promise<SessionRow> {
    const stamped = events.map((event) => marked(event, { attempt: this.#attempt }));
    return record(tx, this, this.#session, stamped, change);
  }

  /** The notice of a cancellation can be lost, so every commit looks too. */
  #noticeCancellation({ cancelledUpTo }: SessionRow): void {
    if (this.input.seq <= cancelledUpTo) this.cancellation.abort(new Error('The turn was cancelled.'));
  }
}
