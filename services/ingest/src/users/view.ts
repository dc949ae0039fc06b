// What a user may see of their own session: words, files and choices. Each field is copied by name, so a new one stays hidden.
import {
  callsOf,
  type Event,
  HANDOFF,
  isNote,
  keyOf,
  Marks,
  type Notice,
  type Part,
  partsOf,
  responsesOf,
  textOf,
} from '@recado/contracts';
import { ADMIN_KEY_NAME, NO_KEY_NAME } from '@recado/platform/http/guard';
import type { z } from 'zod';
import type { Message } from '../inputs/messages.ts';
import { isCallbackId } from '../waits/store.ts';

/** `writer`, `parentCall` and `resumes` decide what is shown. The others are shown as they are. */
const ViewMarks = Marks.pick({
  messageId: true,
  status: true,
  error: true,
  retryOf: true,
  mergedInto: true,
  choices: true,
  attachments: true,
  by: true,
  handoffEnded: true,
  writer: true,
  parentCall: true,
  resumes: true,
});

/** How an approval of the user's own has ended. `id` is the approval's. */
interface SeenDecision {
  id: string;
  how: NonNullable<Marks['resumes']>['how'];
  question: string;
}

export interface SeenEvent extends Pick<Event, 'id' | 'author' | 'timestamp' | 'content' | 'turnComplete'> {
  customMetadata: {
    recado: Omit<z.infer<typeof ViewMarks>, 'writer' | 'parentCall' | 'resumes'> & {
      writer?: 'person';
      decision?: SeenDecision;
    };
  };
}

/** A callback's result becomes a message with the callback's id. That id is a secret, so users see its hash. */
export const seenId = (messageId: string): string => (isCallbackId(messageId) ? keyOf(messageId) : messageId);

/** Returns undefined if the event has nothing for the user. */
export function seenEvent(event: Event): SeenEvent | undefined {
  // Unlike `marksOf`, this fails if one of these marks is malformed, and the whole event is then hidden.
  const parsed = ViewMarks.safeParse(event.customMetadata?.recado ?? {}).data;
  if (!parsed || parsed.writer === 'business') return undefined;
  const { writer, parentCall, resumes, by, ...marks } = parsed;
  const { id, author, timestamp, turnComplete } = event;

  // A sub-agent does not speak to the user, though its tools may offer choices.
  if (parentCall !== undefined) {
    const { choices } = marks;
    return choices && { id, author: 'agent', timestamp, customMetadata: { recado: { choices } } };
  }
  const files = (marks.attachments ?? []).map(({ mimeType, url, name }) => ({
    fileData: { mimeType, fileUri: url, displayName: name },
  }));
  const parts = [...(author === 'user' ? sentIn(event) : wordsIn(event)), ...files];
  const person = writer === 'person' ? { writer, by: isName(by) ? by : undefined } : undefined;
  const decision = decisionIn(event, resumes);
  const hasNews = turnComplete || marks.choices || marks.retryOf || marks.handoffEnded || person || decision;
  if (parts.length === 0 && !hasNews) return undefined;
  return {
    id,
    author,
    timestamp,
    turnComplete,
    content: parts.length > 0 ? { role: author === 'user' ? 'user' : 'model', parts } : undefined,
    customMetadata: {
      recado: {
        ...marks,
        ...person,
        decision,
        messageId: marks.messageId && seenId(marks.messageId),
        retryOf: marks.retryOf && seenId(marks.retryOf),
      },
    },
  };
}

/** Whoever uses the dashboard with a key is logged under the key's name, which means nothing to a user. */
const isName = (by?: string): boolean => by !== ADMIN_KEY_NAME && by !== NO_KEY_NAME;

function decisionIn(event: Event, resumes: Marks['resumes']): SeenDecision | undefined {
  const id = responsesOf(event)[0]?.id;
  return id && resumes?.question ? { id, how: resumes.how, question: resumes.question } : undefined;
}

const sentIn = (event: Event): Part[] =>
  partsOf(event).flatMap((part): Part[] => {
    const { text, inlineData, fileData } = part;
    if (inlineData) return [{ inlineData: { mimeType: inlineData.mimeType, data: inlineData.data } }];
    if (fileData) return [{ fileData: { mimeType: fileData.mimeType, fileUri: fileData.fileUri } }];
    return text && !part.thought && !isNote(part) ? [{ text }] : [];
  });

/** Text that comes with a hand-off call is left out, since the turn's last event repeats it. */
function wordsIn(event: Event): Part[] {
  const text = textOf(partsOf(event));
  const isSaid = event.content?.role === 'model' && !callsOf(event).some(({ name }) => name === HANDOFF);
  return text && isSaid ? [{ text }] : [];
}

/** A filter that passes a model call's tokens until one is missed, so that no text is shown with a gap. */
export function gaplessTokens(): (token: Notice<'token'>) => boolean {
  let passed = { attempt: '', length: 0 };
  return ({ attempt, text, offset }) => {
    const length = attempt === passed.attempt ? passed.length : 0;
    if (offset !== length) return false;
    passed = { attempt, length: length + text.length };
    return true;
  };
}

export function seenMessage(message: Message): Message {
  const { id, seq, status, final, reply, mergedInto, error, delivery, feedback, waitingFor = [] } = message;
  const approvals = waitingFor.filter(({ kind }) => kind === 'approval');
  return {
    id,
    seq,
    status,
    final,
    reply,
    mergedInto,
    error,
    feedback,
    delivery: delivery && { status: delivery.status },
    waitingFor: approvals.length > 0 ? approvals : undefined,
  };
}
