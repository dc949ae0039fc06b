// Decides whether a turn shows a gap in the knowledge base. Ingest lists such questions for a person to answer.
import {
  type Event,
  type Exchange,
  exchangesOf,
  FAQ_LOOKUP,
  isFromSubAgent,
  isJsonObject,
  marksOf,
  type Outcome,
  partsOf,
  questionIn,
  type UnmetQuestion,
} from '@recado/contracts';

/** `events` are the turn's, as the model sees them: with a burst's messages, voice notes as words, and a retry's first try. */
export function unmetQuestion(events: Event[], status: Outcome['status']): UnmetQuestion | undefined {
  // A failed turn's question is listed by its retry.
  if (status !== 'answered' && status !== 'handed_off') return undefined;
  const exchanges = exchangesOf(events);
  // Only a call hands off for want of an answer. A session that is already with a person, or over its budget, makes none.
  const handedOff =
    status === 'handed_off' && exchanges.some(({ responseEvent }) => responseEvent?.actions?.escalate);
  const foundNothing = lastLookups(exchanges).some(isEmpty);
  const text = (handedOff || foundNothing) && questionIn(events.filter(isUsersMessage).flatMap(partsOf));
  return text ? { text, foundNothing, handedOff } : undefined;
}

/** A model that finds nothing often tries other words, so only its last round of lookups counts. */
function lastLookups(exchanges: Exchange[]): Exchange[] {
  const lookups = exchanges.filter(({ call }) => call.name === FAQ_LOOKUP);
  return lookups.filter(({ callEvent }) => callEvent === lookups.at(-1)?.callEvent);
}

function isEmpty({ response }: Exchange): boolean {
  const results = isJsonObject(response?.response) && response.response.results;
  return Array.isArray(results) && results.length === 0;
}

function isUsersMessage(event: Event): boolean {
  const { messageId, writer, screening } = marksOf(event);
  const hasPassed = (screening?.verdict ?? 'passed') === 'passed';
  return event.author === 'user' && messageId !== undefined && !writer && hasPassed && !isFromSubAgent(event);
}
