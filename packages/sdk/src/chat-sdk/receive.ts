// Takes messages from an adapter, and waits until Recado has stored them.
import { InOrder } from '../channels/order.ts';
import type { Adapter } from './adapter.ts';
import { type Observer, observed } from './host.ts';
import { acceptMessage, acceptTap, type Recado } from './incoming.ts';
import { serviceOf } from './services/index.ts';

export type Store = () => Promise<unknown>;

/** The events that a person would expect an answer to. Reactions and the like are dropped without a word. */
const UNANSWERED = /^(?:SlashCommand|MessageUpdated|ModalSubmit)$/;

/**
 * Recado orders messages from the call of `accept`. Before that, a message may have to be loaded, or to ask whether the app
 * is in its thread, so each waits here for the thread's last. `attempt` must not reject.
 */
export function observerFor(
  adapter: Adapter,
  recado: Recado,
  attempt: (store: Store) => Promise<unknown>,
): { observer: Observer; threads: InOrder } {
  const threads = new InOrder();
  const inOrder = (thread: string, store: Store): Promise<unknown> =>
    threads.run(thread, () => attempt(store));
  const observer: Observer = {
    message: (thread, message) =>
      inOrder(thread, async () =>
        acceptMessage(adapter, recado, thread, typeof message === 'function' ? await message() : message),
      ),
    action: (action) => inOrder(action.threadId, () => acceptTap(adapter, recado, action)),
    ignored: (kind) => UNANSWERED.test(kind) && recado.unknown(kind),
    problem: (summary) => recado.log.warn({ adapter: adapter.name }, summary),
  };
  return { observer, threads };
}

export async function receive(adapter: Adapter, request: Request, recado: Recado): Promise<Response> {
  const failures: unknown[] = [];
  const caught = (task: Promise<unknown>): Promise<unknown> => task.catch((error) => failures.push(error));
  const { observer, threads } = observerFor(adapter, recado, (store) => caught(store()));
  const background: Promise<unknown>[] = [];
  const { afterWebhook } = serviceOf(adapter);
  const copy = afterWebhook && request.clone();

  const response = await observed(observer, () =>
    adapter.handleWebhook(request, { waitUntil: (task) => background.push(caught(task)) }),
  );
  // A task may start further ones, so the list grows while it is gone through.
  for (const task of background) await task;
  await threads.ended();
  if (failures.length > 0) throw failures[0];

  const missed = copy && (await afterWebhook(adapter, { request: copy, response }, recado));
  if (missed) await acceptMessage(adapter, recado, missed.threadId, missed);
  return response;
}

/** The second has the form of a Pub/Sub push, which Google Chat's adapter verifies by other settings. */
const UNSIGNED_BODIES = [{}, { subscription: 'none', message: { data: btoa('{}') } }];

/** Some adapters can be set to verify nothing. So each is handed unsigned requests, in this process, before any real one. */
export async function assertVerifies(adapter: Adapter): Promise<Adapter> {
  for (const body of UNSIGNED_BODIES) {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const request = new Request('http://localhost/', init);
    const { status } = await observed({ problem() {} }, () => adapter.handleWebhook(request));
    if (status !== 401 && status !== 403) {
      throw new Error(
        `The ${adapter.name} adapter answers ${status} to an unsigned request, so Recado gives it none. Switch its verification on`,
      );
    }
  }
  return adapter;
}
