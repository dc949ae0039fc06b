import { setMaxListeners } from 'node:events';
import {
  callsOf,
  type Event,
  marked,
  marksOf,
  responsesOf,
  type SessionRef,
  type TurnInput,
} from '@recado/contracts';
import {
  type Bus,
  type Later,
  type Log,
  Outage,
  type ServiceContext,
  type Transaction,
} from '@recado/platform';
import type { SessionContext } from '@recado/sdk';
import { type App, idleTime } from '../../app.ts';
import { authorFor, invocationIdOf, newEvent, stableId, type Voice } from '../../events/build.ts';
import { type Ending, writtenIn } from '../../events/outcome.ts';
import { shown } from '../../prompt/model-view.ts';
import { withRetriesJoined } from '../../prompt/retries.ts';
import { opensTurn } from '../../prompt/window.ts';
import type { SessionChange } from '../../sessions/log.ts';
import { Preambles } from '../../sessions/preambles.ts';
import { readSharedState } from '../../sessions/state.ts';
import { refOf, type SessionRow } from '../../sessions/store.ts';
import type { Cancellation } from './cancellation.ts';
import { type InputTask, type Opening, openTurn, record } from './commits.ts';
import { LiveState } from './live-state.ts';

/** After this much of an outage the user is sent the app's `delayReply`. */
const DELAY_REPLY_MS = 30_000;

/** Gives a step's events, and writes whatever else must be committed with them. */
type Step = (tx: Transaction) => Event[] | Promise<Event[]>;

/** One task's part in answering an input: what is in the log so far, and the only way to add to it. */
export class Turn {
  readonly ref: SessionRef;
  /** The session's ids and the input's claims, as the app's own code is told them. */
  readonly names: Pick<SessionContext, 'appName' | 'userId' | 'sessionId' | 'claims'>;
  readonly voice: Voice;
  readonly state: LiveState;
  readonly log: Log;
  readonly bus: Bus;
  /** Aborts when the turn is cancelled, the lease is lost, a commit fails, or the worker must stop. */
  readonly signal: AbortSignal;
  /** The turn's events, and the history that could fit a prompt before them, as the model is shown them. */
  readonly window: Event[];
  readonly handedOff: boolean;
  readonly preambles: Preambles;

  /** As the last commit left it. */
  #session: SessionRow;
  readonly #inherited: ReadonlySet<Event>;
  readonly #attempt: number | undefined;
  readonly #failure = new AbortController();
  #appending: Promise<unknown> = Promise.resolve();

  static async open(
    task: InputTask,
    input: TurnInput,
    app: App,
    context: ServiceContext,
    cancellation: Cancellation,
  ): Promise<Turn> {
    const opening = await openTurn(task, context, app, input);
    return new Turn(task, input, app, context, cancellation, opening);
  }

  constructor(
    readonly task: InputTask,
    readonly input: TurnInput,
    readonly app: App,
    readonly context: ServiceContext,
    readonly cancellation: Cancellation,
    { session, window, state, isResumed }: Opening,
  ) {
    this.ref = refOf(session);
    const { claims } = input;
    this.names = {
      appName: session.app,
      userId: session.userId,
      sessionId: session.sessionId,
      ...(claims && { claims }),
    };
    this.voice = { invocationId: invocationIdOf(input), author: authorFor(app.name) };
    this.bus = context.bus;
    this.state = new LiveState(state);
    this.log = task.log;
    this.signal = AbortSignal.any([task.signal, cancellation.signal, this.#failure.signal]);
    // Each running call listens.
    setMaxListeners(0, this.signal);
    this.window = withRetriesJoined(window.flatMap(shown));
    this.handedOff = session.handedOff;
    this.preambles = new Preambles(context.db, session.key, (key) =>
      this.window.some((event) => marksOf(event).preamble?.instruction === key),
    );
    this.#session = session;
    this.#inherited = new Set(isResumed ? this.window : []);
    const attempts = this.sinceInput.map((event) => marksOf(event).attempt ?? 1);
    this.#attempt = isResumed ? Math.max(task.fact.attempts, 1 + Math.max(...attempts)) : undefined;
    cancellation.reach(session.cancelledUpTo);
  }

  /** This turn's own events, from its input on, those of its sub-agents included. */
  get events(): Event[] {
    const isOwn = (event: Event): boolean => event.invocationId === this.voice.invocationId;
    const start = this.window.findLastIndex((event) => isOwn(event) && opensTurn(event));
    return start < 0 ? this.sinceInput : this.window.slice(start);
  }

  /** Fewer than `events` only in a retry. */
  get sinceInput(): Event[] {
    const firstId = stableId(this.input, 'first');
    return this.window.slice(this.window.findLastIndex(({ id }) => id === firstId));
  }

  /** The ids of the messages that have joined the turn. They follow its input with no gap. */
  get merged(): string[] {
    return this.sinceInput
      .map(marksOf)
      .flatMap(({ mergedInto, messageId = '' }) => (mergedInto ? messageId : []));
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

  append(...events: Event[]): Promise<void> {
    return this.step(() => events);
  }

  /** Commits a step. Results that arrive together are committed in the order of their arrival. */
  step(step: Step, manner?: { unbatched: boolean }): Promise<void> {
    return this.#inOrder(step, (write) => this.task.advance(write, manner));
  }

  /** Commits an event that brings the turn no further, such as the record of a failed call. */
  note(event: Event): Promise<void> {
    return this.#inOrder(
      () => [event],
      (write) => this.task.commit(write),
    );
  }

  /** Throws what has interrupted the turn. If that is an outage, the user hears of it in time, and once. */
  async rest(error: unknown): Promise<never> {
    const { delayReply } = this.app;
    const hasHeard = this.sinceInput.some((event) => marksOf(event).delayReply);
    if (!(error instanceof Outage) || !delayReply || hasHeard) throw error;
    const dueInMs = DELAY_REPLY_MS - (this.task.waitedMs ?? 0);
    if (dueInMs > 0) throw error.within(dueInMs);
    await this.note(marked(newEvent(this.voice, 'model', []), { delayReply }));
    throw error;
  }

  /** Commits the last events with whatever else `write` has, and closes the inputs up to this number. */
  complete(
    events: Event[],
    { status, cause }: Ending,
    upToSeq: number,
    write: (tx: Transaction) => Promise<void>,
  ): Promise<void> {
    const handOff = status === 'handed_off';
    const change = { turnId: null, turnSeq: null, idleAt: idleTime(this.app), handOff };
    return this.task.complete((tx) => this.#record(tx, events, change).then(() => write(tx)), cause, upToSeq);
  }

  #inOrder(step: Step, commit: <T>(write: (tx: Transaction) => Promise<T>) => Promise<T>): Promise<void> {
    const { turnId, turnSeq } = this.#session;
    const appended = this.#appending.then(async () => {
      const { events, session, shared } = await commit(async (tx) => {
        const events = await step(tx);
        if (writtenIn(events).length > 0) {
          const written = writtenIn([...this.sinceInput, ...events]);
          await tx.publish('reply.written', { ...this.ref, messageId: this.input.messageId, written });
        }
        // A call may start next, and must see what other sessions have changed.
        const isOfCalls = events.some((event) => callsOf(event).length + responsesOf(event).length > 0);
        const session = await this.#record(tx, events, { turnId, turnSeq, idleAt: null });
        return { events, session, shared: isOfCalls ? await readSharedState(tx, this.ref) : undefined };
      });
      this.#session = await session();
      // The notice of a cancellation can be lost, so every commit looks too.
      this.cancellation.reach(this.#session.cancelledUpTo);
      this.state.adopt(
        Object.assign((await shared?.()) ?? {}, ...events.map(({ actions }) => actions?.stateDelta)),
      );
      this.window.push(...events.flatMap(shown));
    });
    this.#appending = appended;
    appended.catch((error: unknown) => this.#failure.abort(error));
    return appended;
  }

  async #record(tx: Transaction, events: Event[], change: SessionChange): Promise<Later<SessionRow>> {
    await this.preambles.save(tx);
    const stamped = events.map((event) => marked(event, { attempt: this.#attempt }));
    return record(tx, this, this.#session, stamped, change);
  }
}
