import { type SessionIds, sessionKey } from '@recado/contracts';
import type { Config, Message } from '@recado/sdk';
import { appPath, sessionPath } from '@recado/sdk/client';
import type { Speaker, TestAgent, TestOptions, Turn } from '@recado/sdk/testing';
import { z } from 'zod';
import { configUnderTest } from './config.ts';
import { Harness } from './harness.ts';
import type { Services } from './services.ts';
import { newTurns } from './turns.ts';

const amount = z.number().nonnegative().default(0);
const Milliseconds = z
  .strictObject({ seconds: amount, minutes: amount, hours: amount, days: amount })
  .transform(({ seconds, minutes, hours, days }) =>
    Math.ceil((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000),
  )
  .pipe(z.number().max(36_500 * 86_400_000));

export async function testAgent(given: Config, options: TestOptions = {}): Promise<TestAgent> {
  const { app, config, isKeyless } = configUnderTest(given, options);
  return agentOn(await Harness.prepare(config, isKeyless), app);
}

function agentOn(harness: Harness, app: string): TestAgent {
  const turns: Turn[] = [];
  const sessions = new Map<string, SessionIds>();
  let isClosed = false;

  async function call<T>(work: (services: Services) => Promise<T>): Promise<T> {
    if (isClosed) throw new Error('This test agent is closed.');
    return harness.run(work);
  }

  async function settle(services: Services, sent?: { ids: SessionIds; id: string }): Promise<void> {
    await services.settle();
    for (const [key, ids] of sessions)
      turns.push(
        ...(await newTurns(services, ids, turns, sent && sessionKey(sent.ids) === key ? sent.id : undefined)),
      );
  }

  async function post(services: Services, ids: SessionIds, path: string, body: object): Promise<Turn> {
    const { id } = (await services.ask<Message>('POST', path, body)).answer;
    sessions.set(sessionKey(ids), ids);
    await settle(services, { ids, id });
    return turns.find(
      (turn) => turn.id === id && turn.user === ids.user && turn.session === ids.session,
    ) as Turn;
  }

  function send(route: string, { user = 'user', session = 'session' }: Speaker, body: object): Promise<Turn> {
    const ids = { app, user, session };
    return call((services) => post(services, ids, `${sessionPath(ids)}/${route}`, body));
  }

  function endWait(kind: 'approval' | 'callback', named: string | undefined, body: object): Promise<Turn> {
    return call(async (services) => {
      const pending = (await services.waits(kind)).filter(({ id }) => id === (named ?? id));
      const [wait] = pending;
      if (!wait) throw new Error(`No ${kind} ${named ? 'of this id ' : ''}is pending.`);
      if (pending.length > 1)
        throw new Error(
          `${pending.length} ${kind}s are pending. Give the id of one, from a turn's waitingFor.`,
        );
      return post(services, { app, ...wait }, `${appPath(app)}/${kind}s/${wait.id}`, body);
    });
  }

  return {
    turns,
    say: (message, as = {}) =>
      send('messages', as, typeof message === 'string' ? { text: message } : message),
    trigger: (text, to = {}) => send('triggers', to, { text }),
    decide: (decision, id) => endWait('approval', id, decision),
    callback: (result, id) => endWait('callback', id, { result }),
    advance: (duration) =>
      call(async (services) => {
        let left = Milliseconds.safeParse(duration).data;
        if (left === undefined)
          throw new TypeError('advance() takes a duration of up to 100 years, such as { minutes: 5 }.');
        const before = turns.length;
        do {
          left -= await services.moveOn(left);
          await settle(services);
        } while (left > 0);
        return turns.slice(before);
      }),
    close() {
      isClosed = true;
      return harness.close();
    },
  };
}
