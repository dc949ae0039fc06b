// Takes a recorded turn again, through the same loop and prompts as any other. Its log is in memory and is thrown away.
import {
  type Briefing,
  callsOf,
  type Event,
  isFromSubAgent,
  type JsonObject,
  marksOf,
  type TurnInput,
} from '@recado/contracts';
import type { Database, Log, Outages, ServiceContext, Transaction } from '@recado/platform';
import type { App } from '../app.ts';
import { lastEvent } from '../events/build.ts';
import { openingEvents } from '../events/inputs.ts';
import { shown } from '../prompt/model-view.ts';
import type { SessionRow } from '../sessions/store.ts';
import { converse, screen } from '../turn/converse.ts';
import { takeInBurst } from '../turn/messages/bursts.ts';
import { Cancellation } from '../turn/state/cancellation.ts';
import type { InputTask } from '../turn/state/commits.ts';
import { Thread } from '../turn/state/thread.ts';
import { Turn } from '../turn/state/turn.ts';
import { inputOf, type RecordedTurn } from './recording.ts';
import { briefPatience, playedBus } from './stubs.ts';
import { RecordedResults, withToolsAnswering } from './tools.ts';

/** What is left out, such as the database, is not there to be reached. */
const only = <Whole>(parts: Partial<Whole>): Whole => parts as Whole;

class PlayedTurn extends Turn {
  override async step(step: Parameters<Turn['step']>[0]): Promise<void> {
    const events = await step(only<Transaction>({}));
    this.state.adopt(Object.assign({}, ...events.map(({ actions }) => actions?.stateDelta)));
    this.window.push(...events.flatMap(shown));
  }

  override note(event: Event): Promise<void> {
    return this.append(event);
  }
}

/** The turn's input, or a message that joined it. */
interface Arrival {
  input: TurnInput;
  /** How many replies the model had given by then. */
  after: number;
  briefing?: Briefing;
}

const repliesIn = (events: Event[]): number =>
  events.filter((event) => !isFromSubAgent(event) && (marksOf(event).redraft || callsOf(event).length > 0))
    .length;

function arrivalsIn({ session, opening, events }: RecordedTurn, app: App): [Arrival, ...Arrival[]] {
  const ref = { app: app.name, user: session.userId, session: session.id, generation: 0 };
  const arrivals: Arrival[] = [];
  for (const [place, event] of events.entries()) {
    if (event === opening || marksOf(event).mergedInto) {
      const input = inputOf(event, session.events, ref, arrivals.length + 1);
      arrivals.push({ input, after: repliesIn(events.slice(0, place)) });
    }
    (arrivals.at(-1) as Arrival).briefing ??= marksOf(event).briefing;
  }
  return arrivals as [Arrival, ...Arrival[]];
}

interface Setting {
  /** As it was before the turn. */
  state: JsonObject;
  signal: AbortSignal;
  log: Log;
  warn(text: string): void;
}

export interface Played {
  /** With every tool that was offered. */
  app: App;
  /** From the input to the last. */
  events: Event[];
  /** For the operator, of a turn that failed. */
  cause?: string;
}

/** Throws only if `signal` aborts, or if the recording is not what its marks say. */
export async function play(
  recorded: RecordedTurn,
  configured: App,
  { state: before, signal, log, warn }: Setting,
): Promise<Played> {
  const arrivals = arrivalsIn(recorded, configured);
  const [{ input }, ...joining] = arrivals;
  const bus = playedBus(() => arrivals[turn.merged.length]?.briefing, log);
  const results = new RecordedResults(recorded);
  const app: App = await withToolsAnswering(
    { ...configured, bursts: 'merge' },
    { answer: (context) => results.give(turn, context), log: recorded.session.events, bus, ref: input, warn },
  );

  let due = 0;
  const behind = async (): Promise<TurnInput[]> =>
    joining.filter(({ after }) => after <= Math.max(due, repliesIn(turn.events))).map(({ input }) => input);
  const state = { ...before, ...(input.kind === 'message' && input.stateDelta) };
  const turn: Turn = new PlayedTurn(
    only<InputTask>({ signal, log, behind }),
    input,
    app,
    only<ServiceContext>({
      bus,
      db: only<Database>({}),
      problems: new Map(),
      outages: only<Outages>(briefPatience(signal)),
    }),
    new Cancellation(input.seq),
    {
      session: only<SessionRow>({
        app: app.name,
        userId: input.user,
        sessionId: input.session,
        generation: 0,
      }),
      window: [...recorded.session.events.slice(0, recorded.start), ...openingEvents(input, app, state)],
      state,
      isResumed: false,
    },
  );

  const thread = new Thread(turn, app);
  let ending = (await screen(turn)) ?? (await converse(thread));
  // An answer that comes while messages are still to join is a draft.
  for (const { after } of joining) {
    due = after;
    if (ending.answer && (await takeInBurst(thread, ending.answer))) ending = await converse(thread);
  }
  return {
    app,
    events: [...turn.events, lastEvent(turn.voice, ending)],
    cause: ending.marks?.hookError ?? ending.cause,
  };
}
