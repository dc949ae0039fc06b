// What a turn did when it was recorded and when it was played, and how the two differ.
import {
  asksApproval,
  type CallMade,
  type Comparison,
  callsOf,
  canonicalJson,
  type Event,
  exchangesOf,
  type FunctionCall,
  HANDOFF,
  isFromSubAgent,
  keyOf,
  marksOf,
  partsOf,
  priced,
  type Side,
  sumOf,
  textOf,
  type Usage,
  usageOf,
} from '@recado/contracts';
import { isBlank } from '@recado/text';
import { z } from 'zod';
import type { App } from '../app.ts';
import { wordsBesideCalls } from '../events/outcome.ts';
import { forModel } from '../prompt/model-view.ts';
import { withRetriesJoined } from '../prompt/retries.ts';
import { AWAITS_APPROVAL, awaitsApproval } from '../tools/results.ts';
import type { Played } from './play.ts';
import type { RecordedTurn } from './recording.ts';
import { normalizedIdentity } from './tools.ts';

export function compare(turn: RecordedTurn, played: Played): Comparison {
  const { events } = turn;
  const { app } = played;
  const joined = withRetriesJoined(events.flatMap(forModel));
  const then = placedCalls(joined, app);
  const now = placedCalls(played.events, app);
  const sides = {
    recorded: { ...toSide(joined, then, now), usage: usageIn(events, app) },
    played: { ...toSide(played.events, now, then), usage: usageIn(played.events, app), cause: played.cause },
  };
  return {
    verdict: decideVerdict(sides, isReordered(then, now) || isGuardedOtherwise(then, now)),
    input: inputIn(events),
    asked: askedBefore(turn),
    ...sides,
  };
}

export const hadNoModel = ({ error = '' }: Side): boolean =>
  ['model_unavailable', 'model_rate_limited', 'model_denied'].includes(error);

function decideVerdict(
  { recorded, played }: Pick<Comparison, 'recorded' | 'played'>,
  isChanged: boolean,
): Comparison['verdict'] {
  if (played.status === 'failed' && (played.error !== recorded.error || hadNoModel(played))) return 'failed';
  if (isChanged || [...recorded.calls, ...played.calls].some(({ unmatched }) => unmatched))
    return 'different_calls';
  const results = ({ calls }: Side): string[] => calls.map(({ result }) => canonicalJson(result)).sort();
  const rest = (side: Side): string => canonicalJson([side.reply, side.status, side.error, results(side)]);
  return rest(recorded) === rest(played) ? 'same' : 'same_calls';
}

interface Placed {
  made: CallMade;
  branch: unknown;
  /** The index of the call's event, which the calls of one step share. */
  position: number;
}

/** Keys each call so that it matches the same call on the other side. A sub-agent's request and a hand-off's reason are ignored. */
function placedCalls(events: Event[], app: App): Map<string, Placed> {
  const counts = new Map<string, number>();
  return new Map(
    exchangesOf(events).map(({ call, callEvent, response, responseEvent }) => {
      const { name, args } = call;
      const tool = app.tools.find((tool) => tool.name === name);
      const agent = isFromSubAgent(callEvent) ? callEvent.author : undefined;
      const identity = keyOf(
        agent ?? '',
        (tool ? tool.subAgent : name === HANDOFF) ? name : normalizedIdentity(call, app),
      );
      counts.set(identity, (counts.get(identity) ?? 0) + 1);
      const made = {
        name,
        args: args ?? {},
        result: awaitsApproval(response?.response) ? AWAITS_APPROVAL : response?.response,
        agent,
        heldBy: responseEvent && guardOf(call, responseEvent),
      };
      const place = { branch: agent && callEvent.branch, position: events.indexOf(callEvent) };
      return [keyOf(identity, counts.get(identity) ?? 0), { made, ...place }];
    }),
  );
}

function guardOf(call: FunctionCall, responseEvent: Event): CallMade['heldBy'] {
  if (asksApproval(responseEvent, call)) return 'approval';
  return marksOf(responseEvent).byHook ? 'hook' : undefined;
}

/** Other runtimes and releases do not mark a hook's result, so a hook counts only if the result differs too. */
function isGuardedOtherwise(then: Map<string, Placed>, now: Map<string, Placed>): boolean {
  return [...then].some(([key, { made: before }]) => {
    const after = now.get(key)?.made ?? before;
    if (before.heldBy === after.heldBy) return false;
    return (
      [before.heldBy, after.heldBy].includes('approval') ||
      canonicalJson(before.result) !== canonicalJson(after.result)
    );
  });
}

/** Calls that are made at once, or by different sub-agents, have no order. */
function isReordered(then: Map<string, Placed>, now: Map<string, Placed>): boolean {
  const precedes = (a?: Placed, b?: Placed): boolean =>
    !!a && !!b && a.branch === b.branch && a.position < b.position;
  const keys = [...then.keys()];
  return keys.some((a) =>
    keys.some((b) => precedes(then.get(a), then.get(b)) && precedes(now.get(b), now.get(a))),
  );
}

function toSide(events: Event[], calls: Map<string, Placed>, others: Map<string, Placed>): Side {
  const { status = 'answered', error } = marksOf(events.at(-1) as Event);
  const words = events
    .filter((event) => event.author !== 'user' && !isFromSubAgent(event))
    .flatMap((event) => (callsOf(event).length > 0 ? wordsBesideCalls(event) : textOf(partsOf(event))));
  return {
    status,
    error,
    calls: [...calls].map(([key, { made }]) => (others.has(key) ? made : { ...made, unmatched: true })),
    reply: words.flatMap((text) => (isBlank(text) ? [] : text.trim())).join('\n\n'),
    models: [...new Set(events.flatMap((event) => (marksOf(event).spent && marksOf(event).model) ?? []))],
  };
}

const Tokens = z.int().nonnegative().catch(0);
/** Token counts as ADK records them. */
const UsageMetadata = z
  .object({
    promptTokenCount: Tokens,
    candidatesTokenCount: Tokens,
    thoughtsTokenCount: Tokens,
    cachedContentTokenCount: Tokens,
  })
  .transform((counts) =>
    usageOf(
      counts.promptTokenCount,
      counts.candidatesTokenCount + counts.thoughtsTokenCount,
      counts.cachedContentTokenCount,
    ),
  );

/** Usage that was recorded with no cost is priced at the app's current prices. */
function usageIn(events: Event[], { prices }: App): Usage | undefined {
  const usages = events.map((event) => {
    const { spent, model = String(event.modelVersion) } = marksOf(event);
    const usage = spent ?? UsageMetadata.safeParse(event.usageMetadata).data;
    return usage && usage.cost === undefined ? priced(usage, prices[model]) : usage;
  });
  return sumOf(usages);
}

const isUsersMessage = (event: Event): boolean => {
  const { writer, resumes } = marksOf(event);
  return event.author === 'user' && !writer && !resumes && !isBlank(textOf(partsOf(event)));
};

/** A turn that follows a wait answers the message that led to the wait's call. */
function askedBefore({ session, start, inputEvent }: RecordedTurn): string | undefined {
  const { resumes } = marksOf(inputEvent);
  if (!resumes) return undefined;
  const earlier = session.events.slice(0, start);
  const calledAt = earlier.findIndex((event) => callsOf(event).some(({ id }) => id === resumes.call.id));
  const message = earlier.slice(0, Math.max(calledAt, 0)).findLast(isUsersMessage);
  return message && inputIn([message]);
}

function inputIn([inputEvent, ...later]: Event[]): string {
  const { writer, resumes } = marksOf(inputEvent as Event);
  if (resumes) return `[The wait of ${resumes.call.name}: ${resumes.how}]`;
  const parts = [inputEvent as Event, ...later.filter((event) => marksOf(event).mergedInto)].flatMap(partsOf);
  const said = parts.map(
    ({ text, inlineData, fileData }) => text ?? `[${(inlineData ?? fileData)?.mimeType ?? 'attachment'}]`,
  );
  return (writer ? '[A trigger] ' : '') + said.join('\n');
}
