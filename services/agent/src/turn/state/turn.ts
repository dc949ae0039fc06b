import { setMaxListeners } from 'node:events';
import {
  callsOf,
  type Event,
  type JsonObject,
  marked,
  marksOf,
  responsesOf,
  type Screening,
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
import { authorFor, invocationIdOf, newEvent, type Origin, stableId } from '../../events/build.ts';
import { userZone } from '../../events/inputs.ts';
import type { Conversation, Measured } from '../../events/measure.ts';
import { interimReplies, isUnasked } from '../../events/outcome.ts';
import { forModel } from '../../prompt/model-view.ts';
import { withRetriesJoined } from '../../prompt/retries.ts';
import { opensTurn } from '../../prompt/window.ts';
import { openConversation } from '../../sessions/conversations.ts';
import type { SessionChange } from '../../sessions/log.ts';
import { Preambles } from '../../sessions/preambles.ts';
import { readSharedState } from '../../sessions/state.ts';
import { findSession, refOf, type SessionRow } from '../../sessions/store.ts';
import type { Cancellation } from './cancellation.ts';
import { type BeforeLogging, type InputTask, type OpenedTurn, openTurn, record } from './commits.ts';
import { LiveState } from './live-state.ts';

/** After this much of an outage the user is sent the app's `delayReply`. */
const DELAY_REPLY_MS = 30_000;

/** Returns the events to append, and writes whatever else must be committed with them. */
type WriteEvents = (tx: Transaction) => Event[] | Promise<Event[]>;

/** The session's ids and the input's claims, as tools and hooks receive them. */
export const namesFor = ({
  app,
  user,
  session,
  claims,
}: TurnInput): Omit<SessionContext, 'state' | 'signal'> => ({
  appName: app,
  userId: user,
  sessionId: session,
  ...(claims && { claims }),
});

/** A turn in progress: its events so far, and the only way to add to them. A resumed turn gets a new instance. */
export class Turn {
  readonly ref: SessionRef;
  readonly names: ReturnType<typeof namesFor>;
  readonly origin: Origin;
  readonly state: LiveState;
  readonly log: Log;
  readonly bus: Bus;
  /** Aborts when the turn is cancelled, the lease is lost, a commit fails, or the worker must stop. */
  readonly signal: AbortSignal;
  /** The recent history and then the turn's own events, each converted by `forModel`. */
  readonly window: Event[];
  readonly handedOff: boolean;
  readonly preambles: Preambles;
  /** The keys of the calls that this task has begun to answer. */
  readonly startedCalls = new Set<string>();

  /** The session's row after the last commit. */
  #session: SessionRow;
  readonly #loggedBefore: ReadonlySet<Event>;
  readonly #startCount: number | undefined;
  readonly #failure = new AbortController();
  #appending: Promise<unknown> = Promise.resolve();

  static async open(
    task: InputTask,
    input: TurnInput,
    app: App,
    context: ServiceContext,
    cancellation: Cancellation,
    beforeLogging: BeforeLogging,
  ): Promise<Turn> {
    const opened = await openTurn(task, context, app, input, beforeLogging);
    return new Turn(task, input, app, context, cancellation, opened);
  }

  constructor(
    readonly task: InputTask,
    readonly input: TurnInput,
    readonly app: App,
    readonly context: ServiceContext,
    readonly cancellation: Cancellation,
    { session, window, state, isResumed }: OpenedTurn,
  ) {
    this.ref = refOf(session);
    this.names = namesFor(input);
    this.origin = { invocationId: invocationIdOf(input), author: authorFor(app.name) };
    this.bus = context.bus;
    this.state = new LiveState(state);
    this.log = task.log;
    this.signal = AbortSignal.any([task.signal, cancellation.signal, this.#failure.signal]);
    // Each running call adds a listener, so there may be more than Node's default limit.
    setMaxListeners(0, this.signal);
    this.window = withRetriesJoined(window.flatMap(forModel));
    this.handedOff = Boolean(session.handoff);
    this.preambles = new Preambles(context.db, app, session.key, (key) =>
      this.window.some((event) => marksOf(event).preamble?.instruction === key),
    );
    this.#session = session;
    this.#loggedBefore = new Set(isResumed ? this.window : []);
    const startCounts = this.sinceInput.map((event) => marksOf(event).attempt ?? 1);
    this.#startCount = isResumed ? Math.max(task.fact.attempts, 1 + Math.max(...startCounts)) : undefined;
    cancellation.reach(session.cancelledUpTo);
  }

  get timeZone(): string {
    return userZone(this.app, this.state.values);
  }

  /** This turn's own events, from its input on, those of its sub-agents included. */
  get events(): Event[] {
    const isOwn = (event: Event): boolean => event.invocationId === this.origin.invocationId;
    const start = this.window.findLastIndex((event) => isOwn(event) && opensTurn(event));
    return start < 0 ? this.sinceInput : this.window.slice(start);
  }

  /** The same as `events`, except that in a retry it leaves out the failed turn's events. */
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

  /** The number of the last input that the turn has taken. */
  get lastSeq(): number {
    return this.input.seq + this.merged.length;
  }

  /** What `beforeTurn` made of the turn's message before it was logged. */
  get screening(): Screening | undefined {
    return this.sinceInput.slice(0, 1).map(marksOf)[0]?.screening;
  }

  get conversation(): Conversation | undefined {
    return openConversation(this.#session);
  }

  get cancelled(): boolean {
    return this.cancellation.signal.aborted;
  }

  /** Whether an earlier task wrote the event, in which case its calls may already have run. */
  predatesResume(event: Event): boolean {
    return this.#loggedBefore.has(event);
  }

  /** Throws if this task can commit nothing more. A cancelled turn still can. */
  throwIfStopped(): void {
    this.task.signal.throwIfAborted();
    this.#failure.signal.throwIfAborted();
  }

  append(...events: Event[]): Promise<void> {
    return this.commit(() => events);
  }

  /** Commits progress, which resets the input's attempts. Concurrent commits run in the order in which they were asked for. */
  commit(writeEvents: WriteEvents, options?: { unbatched: boolean }): Promise<void> {
    return this.#inOrder(writeEvents, (write) => this.task.checkpoint(write, options));
  }

  /** Commits an event without resetting the input's attempts, such as the record of a failed model call. */
  appendWithoutProgress(event: Event): Promise<void> {
    return this.#inOrder(
      () => [event],
      (write) => this.task.commit(write),
    );
  }

  /** Rethrows the error that interrupted the turn. Once an outage has lasted long enough, first sends `delayReply`, once. */
  async retryLater(error: unknown): Promise<never> {
    const { delayReply } = this.app;
    const wasSent = this.sinceInput.some((event) => marksOf(event).delayReply);
    if (!(error instanceof Outage) || !delayReply || wasSent || isUnasked(this.events)) throw error;
    const dueInMs = DELAY_REPLY_MS - (this.task.waitedMs ?? 0);
    if (dueInMs > 0) throw error.within(dueInMs);
    await this.appendWithoutProgress(marked(newEvent(this.origin, 'model', []), { delayReply }));
    throw error;
  }

  /** Commits the last events with whatever else `write` has, and closes the inputs up to this number. */
  complete(
    events: Event[],
    { cause, upToSeq, conversation, measurements }: { cause?: string; upToSeq: number } & Partial<Measured>,
    write: (tx: Transaction, before: SessionRow) => Promise<void>,
  ): Promise<void> {
    const change = {
      turnId: null,
      turnSeq: null,
      idleAt: idleTime(this.app),
      conversation: conversation && JSON.stringify(conversation),
      measurements,
    };
    const commit = (tx: Transaction): Promise<void> =>
      this.#record(tx, events, change).then(() => write(tx, this.#session));
    return this.task.complete(commit, cause, upToSeq);
  }

  #inOrder(
    writeEvents: WriteEvents,
    commit: <T>(write: (tx: Transaction) => Promise<T>) => Promise<T>,
  ): Promise<void> {
    const { turnId, turnSeq } = this.#session;
    const appended = this.#appending.then(async () => {
      const { events, ...reads } = await commit(async (tx) => {
        const events = await writeEvents(tx);
        if (interimReplies(events).length > 0) {
          const written = interimReplies([...this.sinceInput, ...events]);
          await tx.publish('reply.written', { ...this.ref, messageId: this.input.messageId, written });
        }
        // A call may start next, and must see what other sessions have changed.
        const hasCalls = events.some((event) => callsOf(event).length + responsesOf(event).length > 0);
        const session = await this.#record(tx, events, { turnId, turnSeq, idleAt: null });
        return { events, session, shared: hasCalls ? await readSharedState(tx, this.ref) : undefined };
      });
      // If the database went away just after the commit, what was read with it is lost.
      const { session, shared } = await reads.session().then(
        () => reads,
        () => this.#readAgain(),
      );
      this.#session = await session();
      // The notice of a cancellation can be lost, so every commit also checks the session's row.
      this.cancellation.reach(this.#session.cancelledUpTo);
      this.state.adopt(
        Object.assign((await shared?.()) ?? {}, ...events.map(({ actions }) => actions?.stateDelta)),
      );
      this.window.push(...events.flatMap(forModel));
    });
    this.#appending = appended;
    appended.catch((error: unknown) => this.#failure.abort(error));
    return appended;
  }

  async #readAgain(): Promise<{ session: Later<SessionRow>; shared: Later<JsonObject> }> {
    return this.task.commit(async (tx) => {
      const shared = await readSharedState(tx, this.ref);
      const session = (await findSession(tx, this.#session.key)) ?? this.#session;
      return { session: async () => session, shared };
    });
  }

  async #record(tx: Transaction, events: Event[], change: SessionChange): Promise<Later<SessionRow>> {
    await this.preambles.save(tx);
    const stamped = events.map((event) => marked(event, { attempt: this.#startCount }));
    return record(tx, this, this.#session, stamped, change);
  }
}
