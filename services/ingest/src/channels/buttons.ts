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

/** The text of a message that has only buttons, since channels refuse an empty one. */
export const POINTER = '👇';

/** A tap sends the label as the user's message. Recado makes the ids, so a choice cannot pose as an approval's button. */
export const choiceButtons = ({ outcome }: Reply): Button[] =>
  (outcome?.reply?.choices ?? []).map(({ label }, index) => ({ id: `choice:${index}`, label: clean(label) }));

interface Sending<Message> {
  words: Message[];
  /** Left out where the user is a group, any of whose members could tap. */
  ask?(question: Question): Message[];
  send(message: Message, signal: AbortSignal, index: number): Promise<unknown>;
}

/** Progress is saved by position, so every approval keeps its place in the list, even if nothing is sent for it. */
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

/** Escapes line breaks and bidi controls, so that one argument cannot pose as another. Joiners stay: emoji need them. */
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

/** Returns whether the tap decided the approval. A client can forge a button's id, so the wait's row says who may. */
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
