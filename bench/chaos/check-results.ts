// A tool's result must reach the log, unless its worker died or lost its lease before it could commit.
import type { Run } from './ledger.ts';

/** A time in which one process was stopping, dead or frozen, or in which no agent could reach Postgres. */
export interface Disruption {
  who: number | 'postgres';
  from: number;
  to: number;
}

export interface LoggedEvent {
  author: string;
  /** In seconds. */
  timestamp: number;
  content?: { parts: LoggedPart[] };
  customMetadata?: { recado?: { redraft?: boolean } };
}

export interface LoggedPart {
  text?: string;
  functionCall?: { id: string; name: string; args: { message?: string } };
  functionResponse?: { id: string; name?: string; response: { done?: boolean; error?: string } };
}

export const LEASE_MS = 10_000;
const RENEWAL_MS = LEASE_MS / 4;
/** The last renewal may be one period before Postgres goes, and the next one period after it is back. */
const CUT_OFF_MS = LEASE_MS - 2 * RENEWAL_MS;
/** A worker has had its chance to commit a result after this long, so a later fault is no excuse. */
const COMMIT_MS = 3 * LEASE_MS;

export interface Results {
  returned: number;
  /** Not logged, because the worker died, or was frozen or cut off past its lease. */
  excused: number;
  /** Not logged, though the worker lived. */
  lost: string[];
}

/** Only runs whose call is in these events are judged. An idempotent tool may have run again, and its last run counts. */
export function checkResults(events: LoggedEvent[], returned: Run[], disruptions: Disruption[]): Results {
  const calls = lastResponses(events);
  const excuses = [...disruptions.filter(({ who }) => who !== 'postgres'), ...cutOffs(disruptions)];
  const results: Results = { returned: 0, excused: 0, lost: [] };
  for (const [key, run] of new Map(returned.map((run) => [`${run.name} ${run.message}`, run]))) {
    const logged = calls.get(key);
    if (!logged) continue;
    results.returned++;
    if (logged.response.done) continue;
    if (excuses.some((excuse) => explains(excuse, run, logged.at))) results.excused++;
    else {
      const when = new Date(run.returnedAt ?? 0).toISOString();
      const faults = disruptions
        .filter(({ who }) => who === run.pid)
        .map(({ from }) => new Date(from).toISOString());
      results.lost.push(
        `${key}, which returned at ${when} in a process with faults at [${faults}]: ${JSON.stringify(logged.response)}`,
      );
    }
  }
  return results;
}

type Logged = { response: { done?: boolean }; at: number };

/**
 * By tool and message: the tool's own result if the log has it, or else the newest response to its call. That need not be
 * the last in the log, since a callback has the time at which it was accepted, which may be while the tool still ran.
 */
function lastResponses(events: LoggedEvent[]): Map<string, Logged> {
  const [keys, responses] = [new Map<string, string>(), new Map<string, Logged>()];
  for (const { content, timestamp } of events) {
    for (const { functionCall: call, functionResponse: answer } of content?.parts ?? []) {
      if (call) keys.set(call.id, `${call.name} ${call.args.message}`);
      const key = answer && keys.get(answer.id);
      if (!key) continue;
      const [known, at] = [responses.get(key), timestamp * 1_000];
      if (answer.response.done || !known || (!known.response.done && at >= known.at))
        responses.set(key, { response: answer.response, at });
    }
  }
  return responses;
}

/** The absences of Postgres in which a lease can run out. Those with no time for a renewal between them are one. */
export function cutOffs(disruptions: Disruption[]): Disruption[] {
  const joined: Disruption[] = [];
  for (const absence of disruptions.filter(({ who }) => who === 'postgres').sort((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && absence.from - last.to < RENEWAL_MS) last.to = Math.max(last.to, absence.to);
    else joined.push({ ...absence });
  }
  return joined.filter(({ from, to }) => to - from >= CUT_OFF_MS);
}

/** A worker that has just come back may start a tool before it learns that its lease is gone. */
function explains(
  { who, from, to }: Disruption,
  { pid, startedAt, returnedAt = 0 }: Run,
  loggedAt: number,
): boolean {
  const until = Math.max(returnedAt, Math.min(loggedAt, returnedAt + COMMIT_MS));
  return (who === pid || who === 'postgres') && from <= until && to + RENEWAL_MS >= startedAt;
}
