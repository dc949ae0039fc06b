// Converts a logged event to what the model sees. That depends on the event alone, so a prompt's prefix never changes.
import {
  asPlainText,
  type DeliveryNews,
  type Event,
  type HandoffEnd,
  isLost,
  type Marks,
  marksOf,
  note,
  type Part,
  partsOf,
  WRITERS,
  withoutMark,
} from '@recado/contracts';
import { isConfirmation } from '../waits/approvals.ts';
import { describeWaitEnd, repeatCall } from '../waits/resumed-call.ts';

const WITHDRAWN = 'The request above was withdrawn before it was answered. Do not act on it.';
const NOT_SENT = 'The request above failed, and the user was sent no reply to it.';
const SPOKEN =
  'The next words were spoken in a voice note. A machine wrote them down, and may have misheard.';
const UNHEARD =
  'No words could be written down from the next voice note. Unless you can hear it yourself, say so, and ask the user to write.';
const HANDOFF_ENDS: Record<HandoffEnd, string> = {
  handed_back: 'A person has handed the conversation back to you.',
  closed: 'A person has closed the case, so the conversation is with you again.',
  timed_out: 'No person has written for a long time, so the conversation is with you again.',
};
const FOLLOW_UP =
  'The user has had no answer to what they last wrote, and no person is going to give one. Say that you are taking over, and answer it yourself now.';

export function forModel(event: Event): Event[] {
  const marks = marksOf(event);
  const { time, resumes } = marks;
  const from = (parts: Part[]): Event =>
    withoutMark({ ...event, author: 'user', content: { role: 'user', parts } }, 'time');
  const saying = (what: string): Part => note(time ? `Sent ${time}. ${what}` : what);

  if (marks.delivery) return [from([note(describeDelivery(marks.delivery))])];
  if (resumes) return [from([saying(describeWaitEnd(resumes))]), ...repeatCall(event, resumes)];
  if (marks.handoffEnded) return [from([note(HANDOFF_ENDS[marks.handoffEnded])])];
  if (marks.followsUp) return [from([saying(FOLLOW_UP)])];
  if (marks.status === 'cancelled' && event.turnComplete) return [from([note(WITHDRAWN)])];
  if (marks.error && event.turnComplete && partsOf(event).length === 0) return [from([note(NOT_SENT)])];

  const parts = partsOf(event).filter((part) => !isConfirmation(part));
  if (time || marks.writer) {
    const writer = WRITERS[marks.writer ?? 'user'];
    const said = withVoiceNotesAsText(parts.map(plain), marks);
    const files = (marks.attached ?? []).map(({ name, mimeType }) =>
      note(`They attached a file: ${name ?? mimeType}`),
    );
    return [from([saying(marks.by ? `${writer} Their name: ${marks.by}.` : writer), ...said, ...files])];
  }
  const isAsLogged = event.author !== 'user' && parts.length === partsOf(event).length;
  return isAsLogged || !event.content
    ? [event]
    : [{ ...event, content: { ...event.content, parts: parts.map(plain) } }];
}

function describeDelivery({ status, isPartial, words }: DeliveryNews): string {
  const message = words ? `the message to them that begins "${words}"` : 'the last message to them';
  if (!isLost({ status })) return `The user has now been sent ${message}, after all.`;
  const what = isPartial ? `did not get all of ${message}, or one of its files` : `never got ${message}`;
  return `The user ${what}. Its delivery ${status === 'suppressed' ? 'was withheld' : status}. Do not assume that they have seen it.`;
}

const plain = (part: Part): Part => (part.text ? { ...part, text: asPlainText(part.text) } : part);

/** Replaces each voice note with its transcript. Without one, the audio stays, for models that accept it. */
const withVoiceNotesAsText = (logged: Part[], { voiceNotes }: Marks): Part[] =>
  logged.flatMap((part, index): Part[] => {
    const voiceNote = voiceNotes?.find((marked) => marked.part === index);
    if (!voiceNote) return [part];
    return voiceNote.hasWords ? [note(SPOKEN)] : [note(UNHEARD), part];
  });
