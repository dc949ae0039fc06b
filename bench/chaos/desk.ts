// Plays the desk app's visitors, who bring about what only reports count: hand-offs, failures, retries, feedback and erasures.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '@recado/testing';
import type { LoggedEvent } from './check-results.ts';
import { REQUEST_TIMEOUT_MS, sendUntilAccepted } from './users.ts';

const VISIT_EVERY_MS = 2_000;
/** Longer than any recovery from a fault. */
const PATIENCE_MS = 180_000;

interface Outcome {
  id: string;
  final: boolean;
  error?: { code: string };
}

/** One visitor's only session. Each request waits for the one before, so what Recado has done is known exactly. */
export class Visit {
  /** Of the visitor's messages, without the retries. */
  readonly outcomes: Outcome[] = [];
  hasHandoff = false;
  thumb?: 'up' | 'down';
  /** As it was just before the erasure. */
  erasedLog?: LoggedEvent[];
  readonly session: string;
  /** A request that timed out at a frozen server is still handled when it resumes, and could undo a later one. */
  #mayRepeatLate = false;
  readonly #user: string;

  constructor(
    private readonly apis: Api[],
    private readonly number: number,
  ) {
    this.#user = `/v1/apps/desk/users/v${number}`;
    this.session = `${this.#user}/sessions/s`;
  }

  /** The model does what the word before the colon says. */
  async say(order = 'chat'): Promise<Outcome> {
    const id = `d${this.number}m${this.outcomes.length}x`;
    const outcome = await this.#untilFinal('/messages?wait=1', { id, text: `${order}: ${id}` });
    this.outcomes.push(outcome);
    return outcome;
  }

  retry({ id }: Outcome): Promise<Outcome> {
    return this.#untilFinal(`/messages/${id}/retry?wait=1`);
  }

  async rate({ id }: Outcome, ...thumbs: ('up' | 'down')[]): Promise<void> {
    for (const thumb of thumbs) {
      if (this.thumb && this.#mayRepeatLate) return;
      await this.#send(`/messages/${id}/feedback`, { score: thumb === 'up' ? 1 : -1 });
      this.thumb = thumb;
    }
  }

  async askForPerson(): Promise<void> {
    await this.say('handoff');
    this.hasHandoff = true;
    for (const id of ['first', 'second']) await this.#send('/replies', { id, text: `The ${id} reply` });
    await this.say();
  }

  /** Every turn has ended by now, so the erasure takes no message out of the count. */
  async leave(asksToBeErased: boolean): Promise<void> {
    if (!asksToBeErased || this.#mayRepeatLate) return this.#send('/finish');
    this.erasedLog = (await this.#send<{ events: LoggedEvent[] }>('', {}, 'GET')).events;
    await sendUntilAccepted(this.apis, this.#user, {}, 'DELETE');
  }

  async #untilFinal(route: string, body?: object): Promise<Outcome> {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(200)) {
      const outcome = await this.#send<Outcome>(route, body);
      if (outcome.final) return outcome;
    }
    throw new Error(`A message of ${this.#user} never ended`);
  }

  async #send<Answer>(route: string, body?: object, method?: string): Promise<Answer> {
    const sentAt = Date.now();
    const answer = await sendUntilAccepted<Answer>(this.apis, this.session + route, body, method);
    this.#mayRepeatLate ||= Date.now() - sentAt >= REQUEST_TIMEOUT_MS;
    return answer;
  }
}

/** Their number is odd, so that each comes both with an erasure and without. */
const STORIES: ((visit: Visit) => Promise<unknown>)[] = [
  async (visit) => visit.rate(await visit.say('lookup'), 'down', 'up'),
  async (visit) => visit.rate(await visit.say('explode'), 'up', 'down', 'down'),
  (visit) => visit.askForPerson(),
  (visit) => visit.say('blocked').then(() => visit.say()),
  async (visit) => visit.retry(await visit.say('unhook')),
];

/** Starts them evenly through this time. */
export function playVisitors(apis: Api[], withinMs: number): Promise<Visit[]> {
  return Promise.all(
    Array.from({ length: Math.ceil(withinMs / VISIT_EVERY_MS) }, async (_, number) => {
      await sleep(number * VISIT_EVERY_MS);
      const visit = new Visit(apis, number);
      await STORIES[number % STORIES.length]?.(visit);
      await visit.leave(number % 2 === 1);
      return visit;
    }),
  );
}
