// What each kind of input says, and who said it.
import {
  CONFIRMATION,
  type Event,
  type Marks,
  marksOf,
  partsOf,
  responsesOf,
  textOf,
} from '@recado/contracts';
import { attachmentsOf, excerpt } from './details.ts';

export interface TurnInput {
  kind: 'message' | 'retry' | 'trigger' | 'reply' | 'decision' | 'callback' | 'handoff';
  messageId?: string;
  /** The name of the person who wrote a reply. */
  by?: string;
  text: string;
  attachments: string[];
}

export const textExcerpt = (event: Event): string => excerpt(textOf(partsOf(event)));

/** Recado's inputs are recognised by their marks and not by their author, since an app may be named `business` or `person`. */
export function startsTurn(event: Event): boolean {
  const { writer, resumes, handoffReason, mergedInto, summaryBefore } = marksOf(event);
  if (writer || resumes || handoffReason) return true;
  return event.author === 'user' && !mergedInto && !summaryBefore && responsesOf(event).length === 0;
}

export function toInput(event: Event): TurnInput {
  const { messageId, writer, by, resumes, handoffReason } = marksOf(event);
  const input = { messageId, text: textExcerpt(event), attachments: attachmentsOf(event) };
  if (handoffReason) return { ...input, kind: 'handoff', text: excerpt(handoffReason) };
  if (writer) return { ...input, kind: writer === 'business' ? 'trigger' : 'reply', by };
  if (!resumes) return { ...input, kind: 'message' };
  return responsesOf(event).some(({ name }) => name === CONFIRMATION)
    ? { ...input, kind: 'decision', text: excerpt(describeDecision(resumes)) }
    : { ...input, kind: 'callback', text: excerpt(describeCallback(resumes)) };
}

type Resumed = NonNullable<Marks['resumes']>;

function describeDecision({ call, how, by, note }: Resumed): string {
  if (how === 'expired') return `The approval of ${call.name} expired before anyone decided.`;
  return `${call.name} was ${how}${by ? ` by ${by}` : ''}.${note ? `\nNote: ${note}` : ''}`;
}

const describeCallback = ({ call, how }: Resumed): string =>
  how === 'expired' ? `The result of ${call.name} did not come in time.` : `The result of ${call.name} came.`;
