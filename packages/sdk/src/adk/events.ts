// Converts between ADK JS events and stored ones, which have Python's format. clients/vectors.json holds examples.
import { type CompactedEvent, createEvent, type Event } from '@google/adk';
import {
  isJsonObject,
  type JsonObject,
  type Part,
  partsOf,
  type Event as Stored,
  textOf,
} from '@recado/contracts';

interface Compaction {
  startTimestamp: number;
  endTimestamp: number;
  compactedContent: Stored['content'];
}

export const inMilliseconds = (seconds: number): number => Math.round(seconds * 1000);

export function toStored({ route, longRunningToolIds, ...event }: Event): Stored {
  const actions = Object.entries({ ...event.actions, route }).filter(
    ([name, value]) => !(ALWAYS_PRESENT.has(name) && isJsonObject(value) && Object.keys(value).length === 0),
  );
  return withoutNulls({
    ...event,
    author: event.author ?? '',
    timestamp: event.timestamp / 1000,
    actions: withoutNulls(Object.fromEntries(actions)),
    longRunningToolIds: longRunningToolIds?.length ? longRunningToolIds : undefined,
  }) as Stored;
}

/** The actions that both runtimes fill in when they are left out. */
const ALWAYS_PRESENT = new Set([
  'stateDelta',
  'artifactDelta',
  'requestedAuthConfigs',
  'requestedToolConfirmations',
]);

/** Converts a whole stored log into the events that an ADK JS Runner expects. */
export function fromLog(log: Stored[]): Event[] {
  // ADK JS replaces an event by appending another with the same id.
  const latest = [...new Map(log.map((event) => [event.id, event])).values()];
  const compactions: Compaction[] = [];
  return withoutRewound(latest).map((event) => {
    const compaction = event.actions?.compaction as Compaction | null | undefined;
    if (!compaction) return fromStored(event);
    compactions.push(compaction);
    return { ...fromStored(event), ...asOneSummary(compaction, compactions) };
  });
}

function fromStored(event: Stored): Event {
  const { route, ...actions } = withoutNulls(event.actions ?? {});
  // An event whose content has no role would be left out of the prompt.
  const isFromUser = event.author === 'user' || partsOf(event).some((part) => part.functionResponse);
  const content = event.content && {
    ...event.content,
    role: event.content.role ?? (isFromUser ? 'user' : 'model'),
    parts: partsOf(event).map(inStandardBase64),
  };
  const fields = withoutNulls({ route, ...event, content, actions });
  return { ...createEvent(fields), timestamp: inMilliseconds(event.timestamp) };
}

/** Python writes bytes in the URL-safe alphabet. A signature is left as it is, since only its model reads it. */
function inStandardBase64(part: Part): Part {
  if (!part.inlineData?.data) return part;
  const data = part.inlineData.data.replaceAll('-', '+').replaceAll('_', '/');
  return { ...part, inlineData: { ...part.inlineData, data } };
}

/** ADK JS has no rewind, so this drops each of Python's rewind markers and all events back to the invocation that it names. */
function withoutRewound(log: Stored[]): Stored[] {
  const kept: Stored[] = [];
  for (let index = log.length - 1; index >= 0; index--) {
    const event = log[index] as Stored;
    const target = event.actions?.rewindBeforeInvocationId;
    if (!target) kept.push(event);
    const first = target ? log.findIndex(({ invocationId }) => invocationId === target) : -1;
    if (first >= 0) index = Math.min(index, first);
  }
  return kept.reverse();
}

/** Each of Python's summaries covers its own range. ADK JS uses only the last, so the earlier ones are joined into it. */
function asOneSummary(
  last: Compaction,
  all: Compaction[],
): Pick<CompactedEvent, 'isCompacted' | 'startTime' | 'endTime' | 'compactedContent'> {
  const standing = all.filter((one, index) =>
    all.slice(index + 1).every((later) => one.startTimestamp < later.startTimestamp),
  );
  return {
    isCompacted: true,
    startTime: inMilliseconds((standing[0] ?? last).startTimestamp),
    endTime: inMilliseconds(last.endTimestamp),
    compactedContent: standing.map((one) => textOf(one.compactedContent?.parts ?? [])).join('\n\n'),
  };
}

const withoutNulls = (fields: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined));
