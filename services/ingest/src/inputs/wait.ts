import { messageKey, type Outcome, type SessionIds } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { asMessage, type Message, rereadMessage } from './messages.ts';
import { Wakeup } from './wakeup.ts';

/** An outcome's notice can be lost, so waiters also poll. They poll on the same clock tick, and so share one query. */
const RECHECK_MS = 2_000;

/** Gets a message with `first`, and then waits for its outcome until the time is up or the signal aborts. */
export async function withOutcome(
  { db, bus }: ServiceContext,
  wait: { ids: SessionIds; id: string; seconds: number; signal: AbortSignal },
  first: () => Promise<Message>,
): Promise<Message> {
  const { ids, id, seconds, signal } = wait;
  if (seconds === 0) return first();

  const deadline = Date.now() + seconds * 1000;
  const wakeup = new Wakeup(signal);
  let notified: Outcome | undefined;
  const key = messageKey(ids, id);
  const stopListening = bus.listen('outcome', key, (outcome) => {
    notified = outcome;
    wakeup.notify();
  });
  try {
    let message = await first();
    while (!message.final && Date.now() < deadline && !signal.aborted) {
      await wakeup.wait(Math.min(RECHECK_MS - (Date.now() % RECHECK_MS), deadline - Date.now()));
      // The message is already accepted, so a failed read just leaves it pending.
      // A `seq` of 0 means that it was still a wait. It is then read again, to learn its number, as is one with a delivery.
      message =
        notified && message.seq > 0 && !message.delivery
          ? asMessage(id, message.seq, notified)
          : await rereadMessage(db, key, message).catch(() => message);
    }
    return message;
  } finally {
    stopListening();
  }
}
