// A wait ends as an input, in one transaction: by a decision, a callback or the clock.
import {
  type CallWait,
  type Decision,
  type JsonObject,
  keyOf,
  Refusal,
  type Trigger,
  type Unnumbered,
  userKey,
  type Wait,
} from '@recado/contracts';
import { appPart, type Transaction } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { acceptUnprompted, type Limited } from '../inputs/accept.ts';
import { acceptTrigger, placeTrigger } from '../inputs/initiated.ts';
import { findMessage, type Message, readMessage } from '../inputs/messages.ts';
import { type Ingest, markUsed } from '../inputs/order.ts';
import { type Ending, findWait, markEnded, putWait, type WaitRow } from './store.ts';

/** With neither field, the wait ends because it is due. */
type Answer = { decision?: Decision; result?: JsonObject };

function toEnding({ decision, result }: Answer): Ending {
  if (decision) return decision.approved ? 'approved' : 'refused';
  return result ? 'answered' : 'due';
}

function toInput(wait: CallWait, id: string, { decision, result }: Answer): Unnumbered {
  const ofCall = { messageId: id, call: wait.call, claims: wait.claims, appVersion: wait.appVersion };
  if (wait.kind === 'callback') return { kind: 'callback', ...ofCall, result };
  const question = wait.approver === 'user' ? (wait.text ?? wait.call.name) : undefined;
  return { kind: 'decision', ...ofCall, waitId: id, shown: wait.shown, question, decision };
}

export async function endWait(
  tx: Transaction,
  ingest: Ingest,
  row: WaitRow,
  wait: Wait,
  answer: Answer = {},
): Promise<Message> {
  if (wait.kind === 'trigger') return fire(tx, ingest, row, wait);
  await markEnded(tx, row.key, toEnding(answer));
  const input = toInput(wait, row.id, answer);
  // If another message has taken the wait's id, use a new one, or the input would be treated as a repeat.
  if (await findMessage(tx, row.ids, row.id)) input.messageId = keyOf(row.key, row.changedAt);
  return acceptUnprompted(tx, ingest, row.ids, input);
}

/** The row then names the trigger's message, which may be in another session, so that its words can be withdrawn. */
export async function fire(
  tx: Transaction,
  ingest: Limited<Ingest>,
  row: WaitRow,
  { text, channel, firstId, expiresAt = Math.max(row.dueAt, row.changedAt) + DAY_MS }: Trigger,
): Promise<Message> {
  const place = await placeTrigger(tx, ingest, row.ids, channel);
  const id = (await findMessage(tx, place.ids, row.id)) ? keyOf(row.key, row.changedAt) : row.id;
  await putWait(tx, { ...row, ids: place.ids, id, wait: undefined, ended: 'due' });
  return acceptTrigger(tx, ingest, place, { kind: 'trigger', messageId: id, text, expiresAt, firstId });
}

/** An answer is refused if nothing could act on it. The wait stays open, in case the app comes back. */
function requireAppOfWait({ outages, log }: Ingest, { ids: { app, session }, kind }: WaitRow): void {
  if (outages.provides(appPart(app))) return;
  log.warn({ app, session, kind }, 'an answer to a wait was refused, since its app is not in the config');
  throw new Refusal(
    'unknown-app',
    `There is no app named "${app}" in the config, so this ${kind} stays open.`,
  );
}

/** The first answer stands. The same one again gives the original message. */
export function answerWait(ingest: Ingest, { key, ids, kind }: WaitRow, answer: Answer): Promise<Message> {
  return ingest.store.writeAsCurrent(userKey(ids), async (tx) => {
    await markUsed(tx, ids);
    const row = await findWait(tx, key);
    if (!row) throw new Refusal('not-found', `This app has no ${kind} with this id.`);
    if (row.wait && row.dueAt > Date.now()) {
      requireAppOfWait(ingest, row);
      return endWait(tx, ingest, row, row.wait, answer);
    }
    if (row.ended === toEnding(answer)) return readMessage(tx, ids, row.id);
    const how = row.ended && row.ended !== 'due' ? `was ${row.ended}` : 'has expired';
    throw new Refusal('wait-ended', `This ${kind} ${how}, and that stands.`);
  });
}
