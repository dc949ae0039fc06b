// Plays a stored app's turns in the agent itself, so that the app's secrets stay on the servers.
import {
  type Ask,
  BUDGET_SPENT,
  type Comparison,
  MAX_TRIES_PER_APP,
  type OnUsage,
  ownerOf,
  type PlaybackQuery,
  Refusal,
  sessionKey,
  TRY_SECONDS,
} from '@recado/contracts';
import type { ChatModel } from '@recado/models';
import type { PreparedApps, QueryHandlers, ServiceContext } from '@recado/platform';
import { messageOf } from '@recado/text';
import type { App } from '../app.ts';
import { findSession } from '../sessions/store.ts';
import type { Agent } from '../tools/types.ts';
import { compare } from './compare.ts';
import { play } from './play.ts';
import { findRecentTurns, readRecording } from './recent.ts';
import { isPlayable, type RecordedTurn, turnsIn } from './recording.ts';
import { StateHistory } from './state.ts';

/** For all apps together. A try takes no worker's slot, so only this keeps tries from crowding out live turns. */
const MAX_TRIES = 16;

export function playbackQueries(
  apps: PreparedApps<App>,
  context: ServiceContext,
): QueryHandlers<'agent', PlaybackQuery> {
  const running = new Set<{ app: string }>();

  async function admitted<Result>(app: string, work: () => Promise<Result>): Promise<Result> {
    if (
      running.size >= MAX_TRIES ||
      [...running].filter((one) => one.app === app).length >= MAX_TRIES_PER_APP
    )
      throw new Refusal('rate-limited', 'Too many turns are being tried at once. Try again shortly.');
    const entry = { app };
    running.add(entry);
    return work().finally(() => running.delete(entry));
  }

  return {
    'playback.find': (asked) => admitted(asked.app, () => findRecentTurns(context, asked)),
    'playback.play': (asked) => admitted(asked.app, () => playStored(apps, context, asked)),
  };
}

async function playStored(
  apps: PreparedApps<App>,
  context: ServiceContext,
  asked: Ask<'playback.play'>,
): Promise<Comparison> {
  const { app: name, candidate } = asked;
  const { spending, log } = context;
  if (await spending.isOverBudget(name)) throw new Refusal('budget-reached', BUDGET_SPENT);
  const turn = await requireTurn(context, asked);
  const states = new StateHistory();
  states.add(turn.session);

  const signal = AbortSignal.timeout(TRY_SECONDS * 1000);
  const withoutSecrets = (text: string): string => context.apps.templates.redact(name, candidate, text);
  try {
    return await apps.useOnce(name, candidate, async (app) => {
      // The live prices come last, so that settings which are only tried cannot make their own calls free.
      const prices = { ...app.prices, ...context.apps.get(name)?.prices };
      const metered = withMeters(app, (model) => spending.meter(name, 'evaluation', model, { prices }));
      const warn = (text: string): void => log.warn({ app: name }, text);
      const played = await play(turn, metered, { state: states.before(turn), signal, log, warn });
      return compare(turn, { ...played, cause: played.cause && withoutSecrets(played.cause) });
    });
  } catch (error) {
    if (signal.aborted) throw new Refusal('unavailable', `The turn took over ${TRY_SECONDS} s to play.`);
    throw new Refusal('invalid-request', withoutSecrets(messageOf(error)));
  }
}

async function requireTurn(
  { db, store }: ServiceContext,
  { eventId, ...ref }: Ask<'playback.play'>,
): Promise<RecordedTurn> {
  await store.requireGeneration(ownerOf(ref));
  const row = await findSession(db, sessionKey(ref));
  const turns = row ? turnsIn((await readRecording(db, row)).session) : [];
  const turn = turns.find(({ inputEvent }) => inputEvent.id === eventId);
  if (turn && isPlayable(turn)) return turn;
  throw new Refusal('not-found', 'The session has no such turn to play. It may have been deleted meanwhile.');
}

/** Each call is measured as it is answered, so that it counts even if its turn never ends. */
function withMeters<Whose extends Agent>(agent: Whose, meterFor: (model: string) => OnUsage): Whose {
  const metered = (model: ChatModel): ChatModel => ({
    ...model,
    accepts: (...file) => model.accepts(...file),
    async generate(...call) {
      const reply = await model.generate(...call);
      await meterFor(model.name)(reply.usage);
      return reply;
    },
  });
  return {
    ...agent,
    model: metered(agent.model),
    fallbackModel: agent.fallbackModel && metered(agent.fallbackModel),
    tools: agent.tools.map((tool) => ({
      ...tool,
      subAgent: tool.subAgent && withMeters(tool.subAgent, meterFor),
    })),
  };
}
