// A reply's choices and a user's approvals as buttons, and what a tap on one does.
import { encodeJson, Refusal, type UserIds } from '@recado/contracts';
import type { Sql } from '@recado/platform';
import { clean, spelledOut } from '@recado/text';
import type { Ingest } from '../inputs/order.ts';
import type { ChannelRequest, Reply } from '../replies/deliver.ts';
import { ownPendingApproval } from '../waits/calls.ts';
import { answerWait } from '../waits/end.ts';

export interface Button {
  id: string;
  label: string;
}

export interface Question {
  /** Plain text, not Markdown. */
  text: string;
  buttons: Button[];
}

/** Stands above buttons that have no words of their own. */
export const POINTER = '👇';

/** A tap on one says its label, as if the user had typed it. Their ids are Recado's, so none can pass for an approval's. */
export const choiceButtons = ({ outcome }: Reply): Button[] =>
  (outcome?.reply?.choices ?? []).map(({ label }, index) => ({ id: `choice:${index}`, label: clean(label) }));

interface Sending<Message> {
  words: Message[];
  /** Left out where the user is a group, any of whose members could tap. */
  ask?(question: Question): Message[];
  send(message: Message, signal: AbortSignal, index: number): Promise<unknown>;
}

/** An approval has its step even if it is an operator's or has ended, so that a reply's steps are always the same. */
export function requestsWithApprovals<Message>(
  db: Sql,
  reply: Reply,
  { words, ask, send }: Sending<Message>,
): ChannelRequest[] {
  const approvals = (reply.outcome?.waitingFor ?? []).filter(({ kind }) => kind === 'approval');
  const messagesByRequest = [
    ...words.map((message) => async () => [message]),
    ...approvals.map(({ id }) => async () => {
      const question = ask && (await questionFor(db, reply, id));
      return question ? ask(question) : [];
    }),
  ];
  return messagesByRequest.map((messages, index) => async (signal) => {
    for (const message of await messages()) await send(message, signal, index);
  });
}

/** Shows the call as it would run, whatever the model has said of it. */
async function questionFor(db: Sql, user: UserIds, id: string): Promise<Question | undefined> {
  const wait = (await ownPendingApproval(db, user, id))?.wait;
  if (wait?.kind !== 'approval') return undefined;
  const args = Object.entries(wait.shown).map(([name, value]) => `${shown(name)}: ${shown(value)}`);
  return {
    text: [wait.call.name, ...args].join('\n'),
    buttons: [
      { id: `approve:${id}`, label: '✅ Yes' },
      { id: `refuse:${id}`, label: '❌ No' },
    ],
  };
}

/** In one line and in its own order, so that a value cannot pass for another. Emoji and some scripts need their joiners. */
const shown = (value: unknown): string =>
  typeof value === 'string' && /^[^\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]+$/u.test(value)
    ? value
    : spelledOut(encodeJson(value));

export interface TappedDecision {
  id: string;
  approved: boolean;
}

export function decisionIn(buttonId: string): TappedDecision | undefined {
  const [, word, id] = /^(approve|refuse):([\w-]{1,64})$/.exec(buttonId) ?? [];
  return id ? { id, approved: word === 'approve' } : undefined;
}

/** A client can send any button's id, so the wait's row alone says who may decide. Says whether the tap decided. */
export async function decide(
  ingest: Ingest,
  user: UserIds,
  { id, approved }: TappedDecision,
): Promise<boolean> {
  const row = await ownPendingApproval(ingest.db, user, id);
  if (!row) return false;
  return answerWait(ingest, row, { decision: { approved, by: user.user } }).then(
    () => true,
    (error: unknown) => (error instanceof Refusal ? false : Promise.reject(error)),
  );
}
