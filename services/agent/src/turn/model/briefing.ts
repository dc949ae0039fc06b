// Builds a turn's briefing: the window's cut, the profile and recalled passages. If memory fails, the turn goes on.
import {
  type Answer,
  type Briefing,
  callsOf,
  type Event,
  marksOf,
  problem,
  Refusal,
  userKey,
} from '@recado/contracts';
import { counter, type ServiceContext } from '@recado/platform';
import { briefingEvent } from '../../prompt/briefing.ts';
import { passagesFor, profileFor, recallQuery, whyRecalled } from '../../prompt/recall.ts';
import { isUserMessage, nextCut, selectWindow } from '../../prompt/window.ts';
import type { Thread } from '../state/thread.ts';
import type { Turn } from '../state/turn.ts';
import { emptyMemoryCache } from './empty-memory-cache.ts';
import { recallQueue } from './recall-queue.ts';

/** More hits are fetched than the model gets, because some may already be in the window. */
const HITS = 15;
const PROBLEM_MS = 30_000;

const RECALLS = counter('recalls_total', "Turns' recalls: answered, skipped or dropped", 'app', 'result');

/** Undefined if there is nothing new, or if the model has already been called with the latest message. */
export async function buildBriefing({
  turn,
  isMain,
  events,
  window: log,
}: Thread): Promise<Briefing | undefined> {
  if (!isMain || events.slice(events.findLastIndex(isUserMessage)).some(followsBriefing)) return undefined;
  const { historyTokens: budget, memory, profile } = turn.app;
  const windowFrom = nextCut(log, budget);
  const briefing: Briefing = { windowFrom };
  if (memory || profile) {
    const turns = selectWindow([...log, briefingEvent({ windowFrom })], budget);
    const answer = await recall(turn, memory ? recallQuery(turns) : '', turns.length === 1);
    briefing.dropped = answer ? undefined : true;
    briefing.profile = answer?.profile && profileFor(answer.profile, turns.flat(), budget);
    briefing.recalled = answer && passagesFor(answer.memories, turns.flat(), budget);
    briefing.why = answer && briefing.recalled && whyRecalled(briefing.recalled, answer.memories);
  }
  return Object.values(briefing).some(Boolean) ? briefing : undefined;
}

const followsBriefing = (event: Event): boolean =>
  marksOf(event).briefing !== undefined || (callsOf(event).length > 0 && marksOf(event).model !== undefined);

async function recall(
  { app, ref, bus, log, context, task, input, timeZone }: Turn,
  query: string,
  isFirst: boolean,
): Promise<Omit<Answer<'memory.recall'>, 'mode'> | undefined> {
  const cache = emptyMemoryCache(bus);
  const user = userKey(ref);
  if (!isFirst && cache.has(user)) {
    RECALLS.inc({ app: app.name, result: 'skipped' });
    return { memories: [] };
  }
  try {
    const question = { ...ref, query, limit: HITS, withProfile: true, timeZone };
    const answer = await cache.ask(user, () =>
      recallQueue(bus).ask(task, input.kind === 'message', (timeoutMs) =>
        bus.ask('memory.recall', question, timeoutMs),
      ),
    );
    RECALLS.inc({ app: app.name, result: answer.hasNoMemories ? 'skipped' : 'answered' });
    return answer;
  } catch (err) {
    if (err instanceof Refusal && err.code === 'erased') return { memories: [] };
    log.warn({ err }, 'the turn goes on without memory');
    RECALLS.inc({ app: app.name, result: 'dropped' });
    reportDrop(context);
    return undefined;
  }
}

const drops = new WeakMap<ServiceContext, { count: number; since: number; timer: NodeJS.Timeout }>();

/** Reports a problem in the status, which clears once no recall has been dropped for `PROBLEM_MS`. */
function reportDrop(context: ServiceContext): void {
  const { count = 0, since = Date.now(), timer: earlier } = drops.get(context) ?? {};
  clearTimeout(earlier);
  const timer = setTimeout(
    () => context.problems.delete('recall') && drops.delete(context),
    PROBLEM_MS,
  ).unref();
  drops.set(context, { count: count + 1, since, timer });
  const detail = `${count + 1} turn(s) went on without recall, since the memory service did not answer in time`;
  context.problems.set('recall', problem('server', detail, since));
}
