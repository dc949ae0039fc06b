// Plays a recorded turn through the same loop and prompts as a live one. Its log is in memory and is thrown away.
import {
  type Briefing,
  type Event,
  type JsonObject,
  marksOf,
  responsesOf,
  type TurnInput,
} from '@recado/contracts';
import type { Database, Log, Outages, ServiceContext, Spending, Transaction } from '@recado/platform';
import type { App } from '../app.ts';
import { lastEvent } from '../events/build.ts';
import { inputEvents } from '../events/inputs.ts';
import { withoutUnaskedApology } from '../events/outcome.ts';
import { forModel } from '../prompt/model-view.ts';
import type { SessionRow } from '../sessions/store.ts';
import { foundNobody } from '../tools/handoff.ts';
import { converse } from '../turn/converse.ts';
import { mergeBurst } from '../turn/messages/bursts.ts';
import { answerByHook } from '../turn/messages/screening.ts';
import { Cancellation } from '../turn/state/cancellation.ts';
import type { InputTask } from '../turn/state/commits.ts';
import { Thread } from '../turn/state/thread.ts';
import { Turn } from '../turn/state/turn.ts';
import { recordedHooks } from './hooks.ts';
import { type RecordedTurn, rebuildInput, repliesIn } from './recording.ts';
import { quickRetries, stubBus } from './stubs.ts';
import { RecordedResults, withRecordedTools } from './tools.ts';

/** Builds a partial stub. Playback never uses the members that are left out, such as the database's. */
const stub = <Whole>(parts: Partial<Whole>): Whole => parts as Whole;

class PlayedTurn extends Turn {
  override async commit(writeEvents: Parameters<Turn['commit']>[0]): Promise<void> {
    const events = await writeEvents(stub<Transaction>({}));
    this.state.adopt(Object.assign({}, ...events.map(({ actions }) => actions?.stateDelta)));
    this.window.push(...events.flatMap(forModel));
  }

  override appendWithoutProgress(event: Event): Promise<void> {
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

function arrivalsIn({ session, inputEvent, events }: RecordedTurn, app: App): [Arrival, ...Arrival[]] {
  const ref = { app: app.name, user: session.userId, session: session.id, generation: 0 };
  const arrivals: Arrival[] = [];
  for (const [place, event] of events.entries()) {
    if (event === inputEvent || marksOf(event).mergedInto) {
      const input = rebuildInput(event, session.events, ref, arrivals.length + 1);
      arrivals.push({ input, after: repliesIn(events.slice(0, place)) });
    }
    (arrivals.at(-1) as Arrival).briefing ??= marksOf(event).briefing;
  }
  return arrivals as [Arrival, ...Arrival[]];
}

interface Options {
  /** The state before the turn. */
  state: JsonObject;
  /** Whether the app's hooks run, in place of their recorded verdicts. */
  runsHooks?: boolean;
  signal: AbortSignal;
  log: Log;
  warn(text: string): void;
}

export interface Played {
  /** The app, with every tool that was offered. */
  app: App;
  /** The turn's events, from its input to its last event. */
  events: Event[];
  /** Why the turn failed, for the operator. */
  cause?: string;
}

/** Throws only if `signal` aborts, or if the recording is not what its marks say. */
export async function play(
  recorded: RecordedTurn,
  configured: App,
  { state: before, runsHooks, signal, log, warn }: Options,
): Promise<Played> {
  const arrivals = arrivalsIn(recorded, configured);
  const [{ input }, ...joining] = arrivals;
  const bus = stubBus(() => arrivals[turn.merged.length]?.briefing, log);
  const results = new RecordedResults(recorded);
  const app: App = await withRecordedTools(
    {
      ...configured,
      bursts: 'merge',
      budget: undefined,
      // Whether a person was there is as recorded, and not as it is at this hour.
      handoff: configured.handoff && {
        available: () => !recorded.events.flatMap(responsesOf).some(({ response }) => foundNobody(response)),
      },
      hooks: runsHooks ? configured.hooks : recordedHooks(configured.hooks, recorded, () => turn),
    },
    { answer: (context) => results.give(turn, context), log: recorded.session.events, bus, ref: input, warn },
  );

  let due = 0;
  async function* behind(_limit: number, skipped = 0): AsyncGenerator<TurnInput> {
    const arrived = joining.filter(({ after }) => after <= Math.max(due, repliesIn(turn.events)));
    yield* arrived.slice(skipped).map(({ input }) => input);
  }
  const state = { ...before, ...(input.kind === 'message' && input.stateDelta) };
  const turn: Turn = new PlayedTurn(
    stub<InputTask>({ signal, log, behind, holdBack: (waiting) => waiting, commit: async () => stub({}) }),
    input,
    app,
    stub<ServiceContext>({
      bus,
      db: stub<Database>({}),
      problems: new Map(),
      outages: stub<Outages>(quickRetries(signal)),
      spending: stub<Spending>({ meter: () => () => {} }),
    }),
    new Cancellation(input.seq),
    {
      session: stub<SessionRow>({
        app: app.name,
        userId: input.user,
        sessionId: input.session,
        generation: 0,
      }),
      window: [...recorded.session.events.slice(0, recorded.start), ...inputEvents(input, app, state)],
      state,
      isResumed: false,
    },
  );

  const thread = new Thread(turn, app);
  let ending = (await answerByHook(turn)) ?? (await converse(thread));
  // An answer that comes while messages are still to join is a draft.
  for (const { after } of joining) {
    due = after;
    if (ending.answer && (await mergeBurst(thread, ending.answer))) ending = await converse(thread);
  }
  ending = withoutUnaskedApology(turn.events, ending);
  return {
    app,
    events: [...turn.events, lastEvent(turn.origin, ending)],
    cause: ending.marks?.hookError ?? ending.cause,
  };
}
