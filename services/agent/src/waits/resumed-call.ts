// When a wait ends, its call is repeated in the new turn. The repeat is derived from the input's event and is never logged.
// An approved call has no response yet, so the turn runs it like any other open call.
import { CONFIRMATION, type Event, keyOf, type Marks, type Part, responsesOf } from '@recado/contracts';

/** The id of the call that the end of a wait is shown to make again. */
export const repeatedCallId = (openingId: string): string => keyOf(openingId, 'call');

type Resumed = NonNullable<Marks['resumes']>;

const NEWS: Record<Resumed['how'], (tool: string) => string> = {
  approved: (tool) => `Your earlier call of ${tool} was approved, and is made now.`,
  refused: (tool) => `Your earlier call of ${tool} was refused.`,
  expired: (tool) => `Your earlier call of ${tool} has waited too long.`,
  answered: (tool) => `The result of your earlier call of ${tool} has come.`,
};

export function newsOf({ how, call, by, note: said }: Resumed): string {
  const more = [by && `Decided by: ${by}.`, said && `Their note: ${JSON.stringify(said)}.`];
  return [NEWS[how](call.name), ...more, 'The user does not know yet, so tell them.']
    .filter(Boolean)
    .join(' ');
}

/** No provider takes a second response to an old call, so the call is shown again before it. */
export function askedAgain(opening: Event, { call: { id, name, args }, author }: Resumed): Event[] {
  const { invocationId, timestamp } = opening;
  const step = (eventId: string, role: string, part: Part): Event => ({
    id: eventId,
    invocationId,
    author,
    timestamp,
    content: { role, parts: [part] },
  });
  return [
    step(repeatedCallId(opening.id), 'model', { functionCall: { id, name, args } }),
    ...responsesOf(opening)
      .filter((response) => response.name !== CONFIRMATION)
      .map((functionResponse) => step(keyOf(opening.id, 'response'), 'user', { functionResponse })),
  ];
}
