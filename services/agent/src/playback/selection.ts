// Picks the recorded turns to play.
import {
  type Feedback,
  type ListedTurn,
  type SavedSession,
  type Session,
  type TurnCriteria,
  timedEvents,
} from '@recado/contracts';
import { hasFailed, isPlayable, messageIdsOf, type RecordedTurn, turnsIn } from './recording.ts';
import { StateHistory } from './state.ts';

/** Sessions, with the feedback on their messages. */
export interface Recording {
  sessions: SavedSession[];
  ratings: (Feedback & { sessionId: string; messageId: string })[];
}

export interface Picked {
  turn: RecordedTurn;
  feedback?: Feedback;
}

export const toListed = ({ turn, feedback }: Picked): ListedTurn => ({
  userId: turn.session.userId,
  sessionId: turn.session.id,
  eventId: turn.inputEvent.id,
  turn: turn.number,
  messageId: messageIdsOf(turn)[0],
  time: new Date(turn.inputEvent.timestamp * 1000).toISOString(),
  feedback,
});

export class Selection {
  readonly states = new StateHistory();
  /** Turns that meet the criteria and are not picked. */
  readonly leftOut = { overLimit: 0, unplayable: 0 };
  /** In the order in which they were read. */
  picked: Picked[] = [];

  constructor(private readonly criteria: TurnCriteria) {}

  /** Returns how many turns the recording has, picked or not. */
  add({ sessions, ratings }: Recording): number {
    let count = 0;
    for (const session of sessions.map(completed)) {
      this.states.add(session);
      const own = ratings.filter(({ sessionId }) => sessionId === session.id);
      for (const turn of turnsIn(session)) {
        count++;
        const rating = own.findLast(({ messageId }) => messageIdsOf(turn).includes(messageId));
        const candidate = { turn, feedback: rating && { score: rating.score, comment: rating.comment } };
        if (!this.#isWanted(candidate)) continue;
        if (isPlayable(turn)) this.picked.push(candidate);
        else this.leftOut.unplayable++;
      }
    }
    this.#keepLatest();
    return count;
  }

  /** Whether no turn from before this time, in seconds, can be picked any more. */
  isFullSince(time: number): boolean {
    const { picked, criteria } = this;
    return picked.length >= criteria.limit && picked.every(({ turn }) => turn.inputEvent.timestamp >= time);
  }

  #isWanted({ turn, feedback }: Picked): boolean {
    const { since, failed, thumbsDown } = this.criteria;
    if (turn.inputEvent.timestamp < since) return false;
    if (!failed && !thumbsDown) return true;
    return Boolean((failed && hasFailed(turn)) || (thumbsDown && feedback?.score === -1));
  }

  #keepLatest(): void {
    const byTime = this.picked.toSorted((a, b) => a.turn.inputEvent.timestamp - b.turn.inputEvent.timestamp);
    const tooOld = new Set(byTime.slice(0, -this.criteria.limit));
    this.picked = this.picked.filter((picked) => !tooOld.has(picked));
    this.leftOut.overLimit += tooOld.size;
  }
}

function completed(saved: SavedSession): Session {
  const { id, appName, userId, state, lastUpdateTime = 0 } = saved;
  const events = timedEvents(saved, Date.now() / 1000);
  return { id, appName: appName ?? '', userId: userId || 'user', state: state ?? {}, events, lastUpdateTime };
}
