// What a turn's commits do to its session.
import { type Event, type JsonObject, sessionKey, type TurnInput } from '@recado/contracts';
import { type Bus, currentTrace, type Transaction } from '@recado/platform';
import type { App } from '../app.ts';
import { archiveAheadOfWindow } from '../sessions/finish.ts';
import { appendEvents, readWindow, type SessionChange } from '../sessions/log.ts';
import { readState } from '../sessions/state.ts';
import { lockOrCreateSession, type SessionRow } from '../sessions/store.ts';
import { invocationIdOf } from './events.ts';
import { openingEvents } from './openings.ts';

interface Setting {
  app: App;
  bus: Bus;
}

export interface Opening {
  session: SessionRow;
  window: Event[];
  state: JsonObject;
  /** Whether an earlier task began the turn. */
  isResumed: boolean;
}

/** Reads what the turn starts from, and logs its input unless an earlier task did. */
export async function openTurn(tx: Transaction, setting: Setting, input: TurnInput): Promise<Opening> {
  const turnId = invocationIdOf(input);
  const [found, window, state] = await Promise.all([
    lockOrCreateSession(tx, input),
    readWindow(tx, sessionKey(input), setting.app.historyTokens, input.kind === 'retry' ? turnId : undefined),
    readState(tx, input),
  ]);
  // The delta's `temp:` names are not stored, and last for this turn.
  const delta = input.kind === 'message' ? input.stateDelta : {};
  if (found.turnId === turnId)
    return { session: found, window, state: { ...delta, ...state }, isResumed: true };

  const events = openingEvents(input, setting.app, { ...state, ...delta });
  const change = { turnId, turnSeq: found.lastSeq + 1, idleAt: null, trace: currentTrace() };
  const session = await record(tx, setting, found, events, change);
  return { session, window: [...window, ...events], state: { ...state, ...delta }, isResumed: false };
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
