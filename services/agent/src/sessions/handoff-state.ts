// What the agent knows of a session that is with a person, and how each act changes that.
import { type Counts, duration, type Handoff, type HandoffAct, type JsonObject } from '@recado/contracts';

export interface HandoffState extends Handoff {
  /** The number of the input that last changed it. */
  seq: number;
  /** Set while no person has answered the user's last message. The agent's answer is to act under its claims. */
  unanswered?: { claims?: JsonObject };
}

/** With no `act`, it only says that the session is with a person. */
export interface Happening {
  act?: HandoffAct;
  seq: number;
  at: number;
  reason?: string;
  /** The person who takes the session or writes, and the colleague from whom they take it. */
  by?: string;
  from?: string;
  /** Of a message that the agent may answer later. One that `beforeTurn` stopped has none. */
  message?: { claims?: JsonObject };
}

export function afterHappening(before: HandoffState | undefined, happening: Happening): HandoffState {
  const { act, at, by, from, message } = happening;
  const state: HandoffState = {
    ...(before ?? { since: at, quietSince: at, firstSeq: happening.seq }),
    seq: Math.max(happening.seq, before?.seq ?? 0),
    reason: happening.reason ?? before?.reason,
  };
  const quietSince = Math.max(state.quietSince, at);
  switch (act) {
    case 'requested':
      return before ? state : { ...state, waitingSince: at };
    case 'taken':
      // Of two people who take a session at the same moment, the first has it.
      return [undefined, by, from].includes(state.assignee) ? { ...state, assignee: by, quietSince } : state;
    case 'user_wrote':
      return { ...state, waitingSince: state.waitingSince ?? at, unanswered: message ?? state.unanswered };
    case 'person_wrote':
      return {
        ...state,
        assignee: state.assignee ?? by,
        quietSince,
        waitingSince: undefined,
        unanswered: undefined,
      };
    case undefined:
      return state;
  }
}

/** Reports count each hand-off, and the wait for the first reply of a person to a user who has waited since its start. */
export function countHappening(before: HandoffState | undefined, { act, at }: Happening): Counts | undefined {
  if (!before) return { handoffs: 1 };
  const endsFirstWait = act === 'person_wrote' && before.waitingSince === before.since;
  return endsFirstWait ? { handoffWait: duration(at - before.since) } : undefined;
}
