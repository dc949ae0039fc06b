// What each kind of input says, and who said it.
import {
  CONFIRMATION,
  type Event,
  type HandoffEnd,
  marksOf,
  partsOf,
  responsesOf,
  textOf,
  type Unstarted,
} from '@recado/contracts';
import { attachmentsOf, excerpt } from './details.ts';

export interface TurnInput {
  kind:
    | 'message'
    | 'retry'
    | 'trigger'
    | 'outreach'
    | 'reply'
    | 'decision'
    | 'callback'
    | 'handoff'
    | 'handback'
    | 'followUp';
  messageId?: string;
  /** The name of the person who wrote a reply or handed back. */
  by?: string;
  text: string;
  attachments: string[];
}

const KINDS = { business: 'trigger', outreach: 'outreach', person: 'reply' } as const;

const HAND_BACKS: Record<HandoffEnd, string> = {
  handed_back: 'The agent has the session again.',
  closed: 'The case was closed, and the agent has the session again.',
  timed_out: 'No person wrote in time, so the agent has the session again.',
};

export const textExcerpt = (event: Event): string => excerpt(textOf(partsOf(event)));

/** Recado's inputs are recognised by their marks and not by their author, since an app may be named `business` or `person`. */
export function startsTurn(event: Event): boolean {
  const { writer, resumes, handoffReason, handoffEnded, mergedInto, summaryBefore } = marksOf(event);
  if (writer || resumes || handoffReason || handoffEnded) return true;
  return event.author === 'user' && !mergedInto && !summaryBefore && responsesOf(event).length === 0;
}

export function toInput(event: Event): TurnInput {
  const { messageId, writer, by, resumes, handoffReason, handoffEnded, followsUp } = marksOf(event);
  const input = { messageId, text: textExcerpt(event), attachments: attachmentsOf(event) };
  if (handoffReason) return { ...input, kind: 'handoff', text: excerpt(handoffReason) };
  if (handoffEnded) return { ...input, kind: 'handback', by, text: HAND_BACKS[handoffEnded] };
  if (followsUp) return { ...input, kind: 'followUp', text: 'The agent answers what was left unanswered.' };
  if (writer) return { ...input, kind: KINDS[writer], by };
  if (!resumes) return { ...input, kind: 'message' };
  return responsesOf(event).some(({ name }) => name === CONFIRMATION)
    ? { ...input, kind: 'decision', text: excerpt(describeDecision(resumes.call.name, resumes)) }
    : { ...input, kind: 'callback', text: excerpt(describeCallback(resumes.call.name, resumes)) };
}

/** An input whose turn has not started. `text` is worded as it will be in the timeline. */
export interface UpcomingInput extends Omit<Unstarted, 'ends'> {
  /** The tool that a decision lets run. */
  approvedTool?: string;
}

export function toUpcoming({ ends, ...input }: Unstarted): UpcomingInput {
  if (!ends) return input;
  const describe = input.kind === 'decision' ? describeDecision : describeCallback;
  const approvedTool = ends.how === 'approved' ? input.text : undefined;
  return { ...input, text: excerpt(describe(input.text, ends)), approvedTool };
}

type End = NonNullable<Unstarted['ends']>;

function describeDecision(tool: string, { how, by, note }: End): string {
  if (how === 'expired') return `The approval of ${tool} expired before anyone decided.`;
  return `${tool} was ${how}${by ? ` by ${by}` : ''}.${note ? `\nNote: ${note}` : ''}`;
}

const describeCallback = (tool: string, { how }: End): string =>
  how === 'expired' ? `The result of ${tool} did not come in time.` : `The result of ${tool} came.`;
