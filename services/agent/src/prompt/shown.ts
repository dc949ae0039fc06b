// How a logged event reads to the model. It depends on that event alone, so a prompt's prefix never changes.
import {
  asPlainText,
  CONFIRMATION,
  type Event,
  keyOf,
  type Marks,
  marksOf,
  note,
  type Part,
  partsOf,
  responsesOf,
  WRITERS,
  withoutMark,
} from '@recado/contracts';
import { withVoiceNotesTold } from './transcripts.ts';

const WITHDRAWN = 'The request above was withdrawn before it was answered. Do not act on it.';

/** The id of the call that the end of a wait is shown to make again. */
export const repeatedCallId = (openingId: string): string => keyOf(openingId, 'call');

export function shown(event: Event): Event[] {
  const marks = marksOf(event);
  const { time } = marks;
  const from = (parts: Part[]): Event =>
    withoutMark({ ...event, author: 'user', content: { role: 'user', parts } }, 'time');
  const saying = (what: string): Part => note(time ? `Sent ${time}. ${what}` : what);

  if (marks.resumes) return [from([saying(newsOf(marks.resumes))]), ...askedAgain(event, marks.resumes)];
  if (marks.status === 'cancelled' && event.turnComplete) return [from([note(WITHDRAWN)])];

  const parts = partsOf(event).filter((part) => !isConfirmation(part));
  if (time || marks.writer) {
    const writer = WRITERS[marks.writer ?? 'user'];
    const said = withVoiceNotesTold(parts.map(plain), marks);
    return [from([saying(marks.by ? `${writer} Their name: ${marks.by}.` : writer), ...said])];
  }
  const isAsLogged = event.author !== 'user' && parts.length === partsOf(event).length;
  return isAsLogged || !event.content
    ? [event]
    : [{ ...event, content: { ...event.content, parts: parts.map(plain) } }];
}

const isConfirmation = ({ functionCall, functionResponse }: Part): boolean =>
  (functionCall ?? functionResponse)?.name === CONFIRMATION;

const plain = (part: Part): Part => (part.text ? { ...part, text: asPlainText(part.text) } : part);

type Resumed = NonNullable<Marks['resumes']>;

const NEWS: Record<Resumed['how'], (tool: string) => string> = {
  approved: (tool) => `Your earlier call of ${tool} was approved, and is made now.`,
  refused: (tool) => `Your earlier call of ${tool} was refused.`,
  expired: (tool) => `Your earlier call of ${tool} has waited too long.`,
  answered: (tool) => `The result of your earlier call of ${tool} has come.`,
};

function newsOf({ how, call, by, note: said }: Resumed): string {
  const more = [by && `Decided by: ${by}.`, said && `Their note: ${JSON.stringify(said)}.`];
  return [NEWS[how](call.name), ...more, 'The user does not know yet, so tell them.']
    .filter(Boolean)
    .join(' ');
}

/** No provider takes a second response to an old call, so the call is shown again before it. */
function askedAgain(opening: Event, { call: { id, name, args }, author }: Resumed): Event[] {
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
