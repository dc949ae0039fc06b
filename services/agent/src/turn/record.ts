// What a turn's commits do to its session.
import { type Event, type FactData, type JsonObject, sessionKey } from '@recado/contracts';
import { type Bus, currentTrace, type Transaction } from '@recado/platform';
import type { App } from '../app.ts';
import { archiveAheadOfWindow } from '../sessions/finish.ts';
import { appendEvents, readWindow, type SessionChange } from '../sessions/log.ts';
import { readState } from '../sessions/state.ts';
import { lockOrCreateSession, type SessionRow } from '../sessions/store.ts';
import { messageEvent } from './events.ts';

interface Setting {
  app: App;
  bus: Bus;
}

export interface Opening {
  session: SessionRow;
  window: Event[];
  state: JsonObject;
}

/** Reads what the turn starts from, and logs the user's message unless an earlier attempt did. */
export async function openTurn(
  tx: Transaction,
  setting: Setting,
  turnId: string,
  message: FactData<'message.received'>,
): Promise<Opening> {
  const [found, window, state] = await Promise.all([
    lockOrCreateSession(tx, message),
    readWindow(tx, sessionKey(message), setting.app.historyTokens),
    readState(tx, message),
  ]);
  // The delta's `temp:` names are not stored, and last for this turn.
  if (found.turnId === turnId) return { session: found, window, state: { ...message.stateDelta, ...state } };

  const event = messageEvent(turnId, message);
  const change = { turnId, turnSeq: found.lastSeq + 1, idleAt: null, trace: currentTrace() };
  const session = await record(tx, setting, found, [event], change);
  return { session, window: [...window, event], state: { ...state, ...message.stateDelta } };
}

/** Returns the session as it is with these events. */
export async function record(
  tx: Transaction,
  { app, bus }: Setting,
  before: SessionRow,
  events: Event[],
  change: SessionChange,
): Promise<SessionRow> {
  const session = await appendEvents(tx, before, events, change);
  await archiveAheadOfWindow(tx, session, app.historyTokens);
  tx.afterCommit(() => bus.notify('appended', session.key, {}));
  return session;
}
