// A reply's choices and a user's approvals as buttons, and what a tap on one does.
import { encodeJson, type OwnWords, Refusal, type UserIds } from '@recado/contracts';
import type { Sql } from '@recado/platform';
import { clean, spelledOut } from '@recado/text';
import type { Ingest } from '../inputs/order.ts';
import { SENT } from '../replies/pieces.ts';
import { type ChannelRequest, fileRequest, filesOf, type LoadedFile, type Reply } from '../replies/sender.ts';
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

type Result = ReturnType<ChannelRequest>;

interface Sending<Message> {
  words: Message[];
  /** Left out where the user is a group, any of whose members could tap. */
  ask?(question: Question): Message[];
  /** Gives nothing for a message that was simply sent. `index` is the request's place among its reply's. */
  send(message: Message, signal: AbortSignal, index: number): Result;
  sendFile(file: LoadedFile, signal: AbortSignal, index: number): Result;
}

/**
 * A reply's words, its files, and then its approvals. Progress is saved by position, so every approval keeps its place in
 * the list, even if nothing is sent for it.
 */
export function requestsWithApprovals<Message>(
  db: Sql,
  own: OwnWords,
  reply: Reply,
  { words, ask, send, sendFile }: Sending<Message>,
): ChannelRequest[] {
  async function sendAll(messages: Message[], signal: AbortSignal, index: number): Result {
    let result: Awaited<Result>;
    for (const message of messages) result = (await send(message, signal, index)) ?? SENT;
    return result;
  }
  const files = filesOf(reply);
  const approvals = (reply.outcome?.waitingFor ?? []).filter(({ kind }) => kind === 'approval');
  return [
    ...words.map(
      (message, at): ChannelRequest =>
        ({ signal }) =>
          sendAll([message], signal, at),
    ),
    ...files.map((attachment, at) =>
      fileRequest(
        db,
        reply,
        attachment,
        async (file, signal) => (await sendFile(file, signal, words.length + at)) ?? SENT,
      ),
    ),
    ...approvals.map(
      ({ id }, at): ChannelRequest =>
        async ({ signal }) => {
          const question = ask && (await questionFor(db, own, reply, id));
          return sendAll(question ? ask(question) : [], signal, words.length + files.length + at);
        },
    ),
  ];
}

/** Shows the tool's `approvalText`, or else the call as it would run, whatever the model has said of it. */
async function questionFor(db: Sql, own: OwnWords, user: UserIds, id: string): Promise<Question | undefined> {
  const wait = (await ownPendingApproval(db, user, id))?.wait;
  if (wait?.kind !== 'approval') return undefined;
  const args = Object.entries(wait.shown).map(([name, value]) => `${shown(name)}: ${shown(value)}`);
  return {
    text: wait.text ?? [wait.call.name, ...args].join('\n'),
    buttons: [
      { id: `approve:${id}`, label: own.approve },
      { id: `refuse:${id}`, label: own.refuse },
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
