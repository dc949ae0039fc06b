// When a wait ends, its call is repeated in the new turn. The repeat is derived from the input's event and is never logged.
// An approved call has no response yet, so the turn runs it like any other open call.
import { CONFIRMATION, type Event, keyOf, type Marks, type Part, responsesOf } from '@recado/contracts';

/** The id of the event that repeats the call, from the id of the input's event. */
export const repeatedCallId = (inputEventId: string): string => keyOf(inputEventId, 'call');

type Resumed = NonNullable<Marks['resumes']>;

const WAIT_ENDS: Record<Resumed['how'], (tool: string) => string> = {
  approved: (tool) => `Your earlier call of ${tool} was approved, and is made now.`,
  refused: (tool) => `Your earlier call of ${tool} was refused.`,
  expired: (tool) => `Your earlier call of ${tool} has waited too long.`,
  answered: (tool) => `The result of your earlier call of ${tool} has come.`,
};

export function describeWaitEnd({ how, call, by, note: said }: Resumed): string {
  const more = [by && `Decided by: ${by}.`, said && `Their note: ${JSON.stringify(said)}.`];
  return [WAIT_ENDS[how](call.name), ...more, 'The user does not know yet, so tell them.']
    .filter(Boolean)
    .join(' ');
}

/** No provider accepts a second response to an old call, so the call is repeated before its response. */
export function repeatCall(inputEvent: Event, { call: { id, name, args }, author }: Resumed): Event[] {
  const { invocationId, timestamp } = inputEvent;
  const derived = (eventId: string, role: string, part: Part): Event => ({
    id: eventId,
    invocationId,
    author,
    timestamp,
    content: { role, parts: [part] },
  });
  return [
    derived(repeatedCallId(inputEvent.id), 'model', { functionCall: { id, name, args } }),
    ...responsesOf(inputEvent)
      .filter((response) => response.name !== CONFIRMATION)
      .map((functionResponse) => derived(keyOf(inputEvent.id, 'response'), 'user', { functionResponse })),
  ];
}
