import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '@recado/testing';
import { sum } from '../speed/figures.ts';
import { pick } from './random.ts';

export interface SentMessage {
  /** Both the id and the text: one word that no other message has. */
  id: string;
  /** Every 2xx answer that ingest gave for it. */
  receipts: { seq: number; reply?: { text: string } }[];
}

export interface Conversation {
  user: string;
  session: string;
  messages: SentMessage[];
  /** For each finish: how many messages had been sent before it. */
  finishedAfter: number[];
  /** How many requests to finish may have timed out. */
  timedOutFinishes: number;
}

export const REQUEST_TIMEOUT_MS = 8_000;
const GIVE_UP_MS = 180_000;

/** Repeats a request at either copy of ingest until one accepts it. Returns undefined if its wait has already ended. */
export async function sendUntilAccepted<Answer>(
  apis: Api[],
  path: string,
  body: object | string = {},
  method = 'POST',
  headers: Record<string, string> = {},
): Promise<Answer> {
  const request = {
    method,
    ...(method !== 'GET' && { body: typeof body === 'string' ? body : JSON.stringify(body) }),
    headers: { 'content-type': 'application/json', ...headers },
  };
  for (const deadline = Date.now() + GIVE_UP_MS; Date.now() < deadline; await sleep(200)) {
    const answer = await fetch(pick(apis, Math.random).url + path, {
      ...request,
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    })
      .then(async (response) => ({
        status: response.status,
        body: JSON.parse((await response.text()) || '{}') as Answer,
      }))
      .catch(() => undefined);
    if (answer && answer.status < 300) return answer.body;
    if (answer?.status === 409 && /approvals|callbacks/.test(path)) return undefined as Answer;
    // A server that resumes after a freeze answers 408 to the requests that it held, so those are repeated too.
    if (answer && answer.status < 500 && answer.status !== 408)
      throw new Error(`${path} was refused: ${JSON.stringify(answer.body)}`);
  }
  throw new Error(`${path} was never accepted`);
}

export function newConversation(number: number, app = 'chaos'): Conversation {
  const user = `/v1/apps/${app}/users/u${number}`;
  return {
    user,
    session: `${user}/sessions/s${number}`,
    messages: [],
    finishedAfter: [],
    timedOutFinishes: 0,
  };
}

/** Sends messages in order without waiting for replies, some of them twice, and finishes now and then. */
export async function converse(
  apis: Api[],
  conversation: Conversation,
  { ids, withinMs, random }: { ids: string[]; withinMs: number; random: () => number },
): Promise<void> {
  const { session, messages } = conversation;
  const send = async ({ id, receipts }: SentMessage): Promise<void> =>
    void receipts.push(await sendUntilAccepted(apis, `${session}/messages`, { id, text: id }));
  const finish = async (): Promise<void> => {
    const sentAt = Date.now();
    await sendUntilAccepted(apis, `${session}/finish`);
    conversation.finishedAfter.push(messages.length);
    conversation.timedOutFinishes += Math.floor((Date.now() - sentAt) / REQUEST_TIMEOUT_MS);
  };

  // Half of the messages follow the last at once, so that they queue behind its turn. One more pause ends the time.
  const pauses = [...ids.map(() => (random() < 0.5 ? 0 : random())), random()];
  const msPerUnit = withinMs / sum(pauses);
  let dueAt = Date.now();
  for (const [index, id] of ids.entries()) {
    dueAt += (pauses[index] ?? 0) * msPerUnit;
    await sleep(Math.max(0, dueAt - Date.now()));
    const message = { id, receipts: [] };
    messages.push(message);
    await Promise.all(random() < 0.1 ? [send(message), send(message)] : [send(message)]);
    if (random() < 0.1) await send(pick(messages, random));
    if (random() < 0.1) await finish();
  }
  await finish();
}
