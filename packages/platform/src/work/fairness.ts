// Gives a waiting lane its priority. Each urgency has a band of its own, in which apps take turns, and so do the owners
// within an app. A newcomer is ranked just behind the front, and all others behind their own earlier lanes.
import type { Urgency } from '@recado/contracts';
import { BAND, type Contender, type Rank } from '../store/backlog.ts';

/** BullMQ serves a job with priority 0 first. */
export const firstPriority = (urgency: Urgency): number => urgency * BAND;

export const urgencyAt = (priority: number): Urgency => Math.floor(priority / BAND) as Urgency;

/** A band starts again when it is empty. In one that fills up first, later lanes are served in their order of arrival. */
export function rankFairly(contenders: Contender[]): Rank[] {
  const lasts = new Map<string, number>();
  return contenders.map(({ lane, app, owner, urgency, ...stored }) => {
    const appKey = `app ${urgency} ${app}`;
    const ownerKey = `owner ${urgency} ${owner}`;
    const front = stored.front ?? firstPriority(urgency);
    const appsLast = lasts.get(appKey) ?? stored.appsLast ?? front;
    const ownersLast = lasts.get(ownerKey) ?? stored.ownersLast;
    const isOwnersFirst = ownersLast === null;
    // An owner's further lane waits one round, in which each of the app's waiting owners is served once.
    const wanted = isOwnersFirst ? appsLast + 1 : ownersLast + Math.max(1, appsLast - front);
    const priority = Math.min(wanted, firstPriority(urgency) + BAND - 1);
    lasts.set(ownerKey, priority);
    if (isOwnersFirst) lasts.set(appKey, priority);
    return { lane, priority, isOwnersFirst };
  });
}
