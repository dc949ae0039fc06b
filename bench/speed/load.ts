// The load generator. Every system gets the same requests, and every reply is checked.
import { randomBytes } from 'node:crypto';
import type { Stack } from '@recado/platform';
import { Pool } from 'undici';
import { randomFrom } from '../chaos/random.ts';
import { answerOn, askToReverse, questionOn, reversedIn } from './task.ts';

export interface Shape {
  atOnce: number;
  sessions: number;
  /** Turns in each session. Sessions are new in each round, so every system sees histories of the same lengths. */
  turns: number;
  /** If set, each session has from this many turns up to `turns`, as the seed chooses. */
  leastTurns?: number;
  seed?: number;
  /** Gives the words that are added to a question. */
  words?(): string;
  /** Gives the app of a new session, by default `bench`. */
  app?(): string;
}

export function sessionLengths({ sessions, turns, leastTurns = turns, seed = 1 }: Shape): number[] {
  const random = randomFrom(seed, 'lengths');
  return Array.from({ length: sessions }, () => leastTurns + Math.floor(random() * (turns - leastTurns + 1)));
}

export interface Round {
  turnsPerSecond: number;
  /** Of each turn. */
  timesMs: number[];
  sessions: string[];
}

export const newId = (): string => randomBytes(6).toString('hex');
export const newSession = (): string => newSessionIn('bench');
export const newSessionIn = (app: string): string => `/v1/apps/${app}/users/${newId()}/sessions/${newId()}`;

/** An answer with an error status, as against a connection that failed. */
export class Refused extends Error {
  constructor(
    path: string,
    readonly status: number,
    text: string,
  ) {
    super(`${path} gave ${status}: ${text}`);
  }
}

export class Load {
  readonly #pool: Pool;

  /** Requests beyond `connections` wait in this process for one. By default there is no limit. */
  constructor(
    stack: Stack,
    readonly url: string,
    connections?: number,
  ) {
    this.#pool = new Pool(url, { connections });
    stack.defer(() => this.#pool.destroy());
  }

  async request<Answer>(path: string, json?: object, method = json ? 'POST' : 'GET'): Promise<Answer> {
    const sent = json && { body: JSON.stringify(json), headers: { 'content-type': 'application/json' } };
    const { statusCode, body } = await this.#pool.request({ path, method, ...sent });
    const text = await body.text();
    if (statusCode >= 300) throw new Refused(path, statusCode, text);
    return JSON.parse(text);
  }

  async follow(path: string): Promise<void> {
    const { statusCode, body } = await this.#pool.request({ path, method: 'GET' });
    if (statusCode !== 200) throw new Error(`${path} gave ${statusCode}.`);
    body.on('error', () => {}).resume();
  }

  /** Sends `text` and returns the reply. Without `text`, returns the reply to the message at `path`. */
  async reply(path: string, text?: string): Promise<string> {
    const sent = text === undefined ? undefined : { text };
    const message = await this.request<{ reply?: { text: string } }>(`${path}?wait=120`, sent);
    return message.reply?.text ?? JSON.stringify(message);
  }

  async round(shape: Shape): Promise<Round> {
    const waiting = sessionLengths(shape).map((turns) => ({
      session: newSessionIn(shape.app?.() ?? 'bench'),
      turns,
      turn: 1,
    }));
    const sessions = waiting.map(({ session }) => session);
    const timesMs: number[] = [];
    const seconds = await timed(() =>
      drain(waiting, shape.atOnce, async ({ session, turns, turn }) => {
        const order = newId();
        const [question, start] = [questionOn(order) + askToReverse(shape.words?.()), performance.now()];
        expectAnswer(await this.reply(`${session}/messages`, question), order, turn, reversedIn(question));
        timesMs.push(performance.now() - start);
        if (turn < turns) waiting.push({ session, turns, turn: turn + 1 });
      }),
    );
    return { turnsPerSecond: timesMs.length / seconds, timesMs, sessions };
  }
}

export function expectAnswer(reply: string, order: string, turns: number, ending = ''): void {
  const expected = answerOn(order, turns) + ending;
  if (reply !== expected) throw new Error(`Expected "${expected}", and got "${reply}".`);
}

/** Works through a list with `atOnce` workers. `work` may add to the list. */
export async function drain<Item>(
  items: Item[],
  atOnce: number,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < items.length) await work(items[next++] as Item);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
}

/** Returns the elapsed time in seconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1_000;
}
