// A reply's state must say what WhatsApp got, and nothing may be sent once it has expired, is withdrawn or is unwanted.
import { cutOffs, type Disruption } from './check-results.ts';

/** From the check just before a send, through the channel's answer, to the commit that records it. */
export const IN_FLIGHT_MS = 5_000;

export const DELIVERY_VIOLATIONS = [
  'delivery not final',
  'delivery unlike what the channel got',
  'sent though expired',
  'sent though withdrawn',
  'sent though unwanted',
  'sent twice, with no crash in flight',
  'sent to the wrong person',
  "outreach's counts wrong",
] as const;

export interface Violation {
  kind: (typeof DELIVERY_VIOLATIONS)[number];
  detail: string;
}

/** A reason to send no more, and when it began: at an expiry, or when Recado acknowledged the request. */
export interface Ban {
  why: 'expired' | 'withdrawn' | 'unwanted';
  at: number;
}

/** One reply, trigger or outreach's message, as both ends saw it. */
export interface Observed {
  id: string;
  /** When it was first asked for. */
  askedAt: number;
  bans: Ban[];
  /** The state in which it ends if WhatsApp does not deliver to its recipient. */
  refusedAs?: 'failed' | 'suppressed';
  /** When each copy reached its person. */
  arrivals: number[];
  /** When its person got the template that asks them to write. */
  announcements: number[];
  /** Whether Recado was told that it was read. */
  isRead: boolean;
  /** Its state in Recado's API. */
  status?: string;
}

export interface Deliveries {
  /** Copies beyond the first, of sends that were in flight at a crash. */
  repeated: number;
  /** Sends that arrived after their ban, and had been in flight when it began. */
  overtaken: number;
  violations: Violation[];
}

const ENDING = { expired: 'expired', withdrawn: 'suppressed', unwanted: 'suppressed' };

/** Every status has been posted by now, so `sent` is not final. `disruptions` are those of ingest and of Postgres. */
export function checkDeliveries(all: Observed[], disruptions: Disruption[]): Deliveries {
  const verdict: Deliveries = { repeated: 0, overtaken: 0, violations: [] };
  const stalls = disruptions.toSorted((a, b) => a.from - b.from);
  const crashes = [...stalls.filter(({ who }) => who !== 'postgres'), ...cutOffs(stalls)];
  const absences = stalls.filter(({ who }) => who === 'postgres');
  /** A frozen worker makes the send that it had begun when it wakes, by which time another has made it. */
  const isInCrash = (at: number): boolean =>
    crashes.some(
      ({ from, to }) =>
        (at <= from && from <= landedBy(at, absences)) ||
        [from, to].some((edge) => edge <= at && at <= landedBy(edge, absences)),
    );

  for (const observed of all) {
    const { id, askedAt, bans, arrivals, announcements, status } = observed;
    const report = (kind: Violation['kind']): void =>
      void verdict.violations.push({ kind, detail: `${id}: ${JSON.stringify(observed)}` });

    if (!status || ['pending', 'sent'].includes(status)) report('delivery not final');
    else if (!rightStates(observed).includes(status)) report('delivery unlike what the channel got');

    for (const { why, at } of bans) {
      const last = Math.max(...arrivals, ...(why === 'unwanted' ? announcements : []));
      if (last <= at) continue;
      if (at > askedAt && last <= landedBy(at, stalls)) verdict.overtaken++;
      else report(`sent though ${why}`);
    }

    if (arrivals.filter((at) => !isInCrash(at)).length > 1) report('sent twice, with no crash in flight');
    else verdict.repeated += Math.max(0, arrivals.length - 1);
  }
  return verdict;
}

function rightStates({ arrivals, isRead, bans, refusedAs }: Observed): (string | undefined)[] {
  if (arrivals.length > 0) return [isRead ? 'read' : 'delivered'];
  return [refusedAs, ...bans.map(({ why }) => ENDING[why])];
}

/** By when a send that is in flight at this time is over. Each stall that it meets starts its time again. */
const landedBy = (time: number, stalls: Disruption[]): number =>
  stalls.reduce(
    (end, { from, to }) => (from <= end ? Math.max(end, to + IN_FLIGHT_MS) : end),
    time + IN_FLIGHT_MS,
  );

/** What arrived is counted at WhatsApp. The rest is counted by its state, which `checkDeliveries` judges. */
export function checkCounts(
  id: string,
  shown: Record<string, unknown>,
  recipients: (Observed & { isAnswered?: boolean })[],
): Violation[] {
  const arrived = recipients.filter(({ arrivals }) => arrivals.length > 0);
  const endedAs = (ending: string): number =>
    recipients.filter(({ arrivals, status }) => arrivals.length === 0 && status === ending).length;
  const own = {
    total: recipients.length,
    pending: 0,
    sent: arrived.length,
    delivered: arrived.length,
    read: arrived.filter(({ isRead }) => isRead).length,
    failed: endedAs('failed'),
    suppressed: endedAs('suppressed'),
    expired: endedAs('expired'),
    replied: arrived.filter(({ isAnswered }) => isAnswered).length,
  };
  return Object.entries(own)
    .filter(([name, count]) => shown[name] !== count)
    .map(([name, count]) => ({
      kind: "outreach's counts wrong",
      detail: `${id} shows ${shown[name]} ${name}, and not ${count}`,
    }));
}

/** `own` has a text for each thing that this person may be sent. */
export const checkStrays = (person: string, got: string[], own: string[]): Violation[] =>
  got
    .filter((text) => !own.some((words) => text.includes(words)))
    .map((text) => ({ kind: 'sent to the wrong person', detail: `${person} got ${text}` }));
