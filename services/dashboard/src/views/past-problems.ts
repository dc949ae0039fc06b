// The problems that have ended, from the histories of the services that answer.
import { type PastProblem, SERVICES } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { labelProblem } from './alerts.ts';
import { tryAsk } from './try-ask.ts';

const SHOWN = 50;
/** How far apart a service's periodic checks may notice the start or the end of one outage. */
const SLACK_MS = 30_000;

export interface EndedProblem extends Pick<PastProblem, 'detail' | 'since' | 'until'> {
  title: string;
}

export async function readEndedProblems(bus: Bus): Promise<EndedProblem[]> {
  const histories = await Promise.all(SERVICES.map((to) => tryAsk(bus, `${to}.problemHistory`, {})));
  return endedProblems(histories.flatMap((history) => history ?? []));
}

/** The last to end comes first. What several copies saw at the same time is one problem, which ends with the last. */
export function endedProblems(history: PastProblem[]): EndedProblem[] {
  const merged: PastProblem[] = [];
  for (const one of history.toSorted((a, b) => a.since - b.since)) {
    const same = merged.findLast(
      ({ cause, until, isOver }) => cause === one.cause && (!isOver || one.since < until),
    );
    if (!same) merged.push({ ...one });
    else Object.assign(same, { until: Math.max(same.until, one.until), isOver: same.isOver && one.isOver });
  }
  return merged
    .filter((one) => one.isOver && !merged.some((other) => isExplainedBy(one, other)))
    .sort((a, b) => b.until - a.until)
    .slice(0, SHOWN)
    .map(({ kind, detail, since, until }) => ({
      title: labelProblem({ kind, detail }).title,
      detail,
      since,
      until,
    }));
}

/** Every periodic check of a service fails while its database is away, and those failures would bury their cause. */
function isExplainedBy(one: PastProblem, outage: PastProblem): boolean {
  const [, cannot] = /^(The \w+ service cannot )use its database/.exec(outage.detail) ?? [];
  if (!cannot || one.detail.startsWith(`${cannot}use its database`)) return false;
  return (
    one.detail.startsWith(cannot) &&
    one.since > outage.since - SLACK_MS &&
    one.until < outage.until + SLACK_MS
  );
}
