import { randomUUID } from 'node:crypto';
import {
  type Event,
  exchangesOf,
  type FunctionCall,
  type JsonObject,
  messageKey,
  type Outcome,
  type Part,
  partsOf,
  type SessionRef,
  textOf,
} from '@recado/contracts';
import type { Bus, Log, Task, Transaction } from '@recado/platform';
import { clean } from '@recado/text';
import { type App, idleTime } from '../app.ts';
import { type Marks, marksOf } from '../marks.ts';
import { finishSession } from '../sessions/finish.ts';
import { appendEvents, readWindow, type SessionChange } from '../sessions/log.ts';
import { LiveState, readState } from '../sessions/state.ts';
import { lockOrCreateSession, refOf, type SessionRow } from '../sessions/store.ts';
import { toolsOf } from '../tools/built-in.ts';
import type { PreparedTool } from '../tools/prepare.ts';
import { OUTCOME_UNKNOWN } from '../tools/results.ts';
import type { Ending } from './next-step.ts';

type MessageTask = Task<'message.received'>;

interface Opening {
  session: SessionRow;
  window: Event[];
  state: JsonObject;
}

/** One attempt at answering one message: what is in the log so far, and the only way to add to it. */
export class Turn {
  readonly ref: SessionRef;
  readonly tools: PreparedTool[];
  readonly state: LiveState;
  readonly log: Log;
  /** Aborts when the turn is cancelled, the lease is lost, or the worker must stop. */
  readonly signal: AbortSignal;
  /** The turn's events, and the history that could fit a prompt before them. */
  readonly window: Event[];
  readonly handedOff: boolean;
  readonly isFirst: boolean;
  /** Memory preloaded for this turn, once it has been asked for. */
  recalled?: string[];

  readonly #session: SessionRow;
  readonly #inherited: ReadonlySet<Event>;
  #appending: Promise<unknown> = Promise.resolve();

  /** Logs the user's message, unless an earlier attempt did. */
  static async open(task: MessageTask, app: App, bus: Bus, cancellation: AbortController): Promise<Turn> {
    const { messageId, parts, receivedAt } = task.data;
    const turnId = `e-${messageKey(task.data, messageId)}`;
    const opening = await task.commit(async (tx): Promise<Opening> => {
      let session = await lockOrCreateSession(tx, task.data);
      if (session.turnId !== turnId) {
        const message = {
          ...newEvent(turnId, 'user', { messageId }, 'user', parts),
          timestamp: receivedAt / 1000,
        };
        session = await appendEvents(tx, session.key, [message], {
          turnId,
          turnSeq: session.lastSeq + 1,
          idleAt: null,
        });
        tx.afterCommit(() => bus.notify('appended', session.key, {}));
      }
      return {
        session,
        window: await readWindow(tx, session, app.historyTokens),
        state: await readState(tx, task.data),
      };
    });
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
    this.tools = toolsOf(app, bus, this.ref);
    this.state = new LiveState(state);
    this.log = task.log.child({ app: app.name, session: session.sessionId, message: task.data.messageId });
    this.signal = AbortSignal.any([task.signal, cancellation.signal]);
    this.window = window;
    this.handedOff = session.handedOff;
    this.isFirst =
      window.length === session.lastSeq && window.filter(({ author }) => author === 'user').length === 1;
    this.#session = session;
    this.#inherited = new Set(window);
    this.#noticeCancellation(session);
  }

  /** This turn's own events, from the user's message on. */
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

  modelEvent(parts: Part[], marks: Marks = {}): Event {
    return newEvent(this.id, this.#author, marks, 'model', parts);
  }

  responseEvent({ id, name }: FunctionCall, response: JsonObject, actions: JsonObject = {}): Event {
    return {
      ...newEvent(this.id, this.#author, {}, 'user', [{ functionResponse: { id, name, response } }]),
      actions,
    };
  }

  /** In ADK the author `user` is the user, whatever the app is called. */
  get #author(): string {
    return this.app.name === 'user' ? 'agent' : this.app.name;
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
    return appended;
  }

  /** Closes any open call, and commits the last event together with the outcome. */
  async end({ status, answer, text, error, refused }: Ending): Promise<void> {
    const { messageId } = this.task.data;
    const said = answer ?? this.modelEvent(text ? [{ text }] : []);
    const marks: Marks = { refused, ...marksOf(said), messageId, status, error };
    const last: Event = { ...said, turnComplete: true, customMetadata: { recado: marks } };
    const closings = exchangesOf(this.events)
      .filter(({ response }) => !response)
      .map(({ call }) => this.responseEvent(call, OUTCOME_UNKNOWN));

    const reply = clean(textOf(partsOf(last)));
    const outcome: Outcome = {
      status,
      reply: reply ? { text: reply } : undefined,
      error: error ? { code: error } : undefined,
    };
    const change = {
      turnId: null,
      turnSeq: null,
      idleAt: idleTime(this.app),
      handOff: status === 'handed_off',
    };

    await this.task.complete(async (tx) => {
      const session = await this.#write(tx, [...closings, last], change);
      await tx.tell('turn.ended', { ...this.ref, messageId, outcome });
      // What is about to fall out of the window is archived now, so that load_memory can still find it.
      if (session.tokens - session.archivedTokens > this.app.historyTokens / 2)
        await finishSession(tx, session.key);
    });
    this.log.info({ status, error }, 'the turn ended');
  }

  #write(tx: Transaction, events: Event[], change: SessionChange): Promise<SessionRow> {
    tx.afterCommit(() => this.bus.notify('appended', this.#session.key, {}));
    return appendEvents(tx, this.#session.key, events, change);
  }

  /** The notice of a cancellation can be lost, so every commit looks too. */
  #noticeCancellation({ cancelledUpTo }: SessionRow): void {
    if (this.task.data.seq <= cancelledUpTo) this.cancellation.abort(new Error('The turn was cancelled.'));
  }
}

function newEvent(
  invocationId: string,
  author: string,
  marks: Marks,
  role: 'user' | 'model',
  parts: Part[],
): Event {
  return {
    id: randomUUID(),
    invocationId,
    author,
    timestamp: Date.now() / 1000,
    ...(parts.length > 0 && { content: { role, parts } }),
    actions: {},
    ...(Object.keys(marks).length > 0 && { customMetadata: { recado: marks } }),
  };
}
