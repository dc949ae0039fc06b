// Each app's report must have the checker's own counts, and be the same once its database is dropped and rebuilt.
import { asSuperuser } from '@recado/infra';
import type { Api } from '@recado/testing';
import { sum } from '../speed/figures.ts';
import { drain } from '../speed/load.ts';
import type { Observed } from './check-deliveries.ts';
import { AT_ONCE } from './check-guests.ts';
import type { LoggedEvent } from './check-results.ts';
import type { Verdict } from './checker.ts';
import type { Expected } from './clinic.ts';
import type { Cluster } from './cluster.ts';
import { compareCounts, compareReports } from './compare-counts.ts';
import type { Visit } from './desk.ts';
import * as own from './own-counts.ts';
import type { Staff } from './staff.ts';
import { type Conversation, sendUntilAccepted } from './users.ts';

interface Run {
  conversations: Conversation[];
  staff: Staff;
  visits: Visit[];
  deliveries: Map<Expected, Observed>;
  /** How many calls the embedder has answered. */
  embedded(): number;
  untilDrained(): Promise<void>;
}

type ByApp<Value> = Record<string, Value>;
type Shown = { purposes: { embedding?: { calls: number } } };

export async function checkReports(
  cluster: Cluster,
  run: Run,
): Promise<{ violations: Verdict['violations']; counts: ByApp<own.OwnCounts> }> {
  // A vector that is healed between the two readings would rightly change the second.
  cluster.gemini.embedder = () => 503;
  const counts = await countAll(cluster, run);
  const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
  const period = `from=${yesterday}&to=${new Date().toISOString().slice(0, 10)}`;
  const apps = Object.keys(counts);
  const read = async (): Promise<Shown[]> => {
    await run.untilDrained();
    return Promise.all(
      apps.map((app) =>
        sendUntilAccepted<Shown>(cluster.apis, `/v1/apps/${app}/report?${period}`, {}, 'GET'),
      ),
    );
  };

  const first = await read();
  await dropReports(cluster);
  const rebuilt = await read();

  const violations: Verdict['violations'] = Object.values(counts).flatMap((ofApp, at) => {
    const [app, before = {}, after = {}] = [apps[at], first[at], rebuilt[at]];
    return [
      ...compareCounts(ofApp, before).map((wrong) => ({
        kind: "report's count wrong" as const,
        detail: `${app}: ${wrong}`,
      })),
      ...compareReports(before, after).map((wrong) => ({
        kind: 'rebuilt report differs' as const,
        detail: `${app}: ${wrong}`,
      })),
    ];
  });
  // A worker can die between a call and its measurement, and the embedder is not told the app.
  const calls = sum(first.map(({ purposes }) => purposes.embedding?.calls ?? 0));
  for (const detail of compareCounts({ calls: [1, run.embedded()] }, { calls }))
    violations.push({ kind: "report's count wrong", detail: `the embedder's ${detail}` });
  console.log(`The reports have ${calls} of the embedder's ${run.embedded()} calls.`);
  return { violations, counts };
}

async function countAll({ apis, badToolMessages }: Cluster, run: Run): Promise<ByApp<own.OwnCounts>> {
  const { conversations, staff, visits } = run;
  const api = apis[0] as Api;
  const readAll = async <Body>(paths: string[]): Promise<Map<string, Body>> => {
    const found = new Map<string, Body>();
    await drain([...new Set(paths)], AT_ONCE, async (path) => {
      const { status, body } = await api.request('GET', path);
      if (status === 200) found.set(path, body);
      else if (status !== 404) throw new Error(`${path} gave ${status}`);
    });
    return found;
  };
  const readLogs = async (sessions: string[]): Promise<LoggedEvent[][]> =>
    [...(await readAll<{ events: LoggedEvent[] }>(sessions)).values()].map(({ events }) => events);
  const countWork = (logs: LoggedEvent[][]): own.OwnCounts => ({
    ...own.countTools(logs),
    ...own.countSpending(own.answersIn(logs)),
  });
  const sessionOf = (message: string): string => message.replace(/\/messages\/[^/]*$/, '');

  const guestsLogs = await readLogs(staff.guests.map(({ session }) => session));
  const visitorsLogs = await readLogs(visits.map(({ session }) => session));
  const bad = [...badToolMessages.keys()];
  const planned = [...run.deliveries];
  const written = planned.map(([expected]) => expected).filter(({ isReply }) => isReply);
  // A recipient whom an outreach never came to has no message, and so no delivery in a report.
  const unsent = await readAll(
    planned.flatMap(([{ path }, { arrivals }]) => (arrivals.length > 0 ? [] : path)),
  );
  const withTurns = planned.flatMap(([{ shownAt }]) =>
    typeof shownAt === 'string' ? sessionOf(shownAt) : [],
  );
  const ofChaos = own.countConversations(conversations);

  return {
    chaos: {
      ...{ ...ofChaos, 'firstReply.count': ofChaos.messages ?? 0 },
      ...countWork(await readLogs(conversations.map(({ session }) => session))),
    },
    hotel: {
      ...own.countConversations(staff.guests),
      ...own.countApprovals(guestsLogs, staff.accepted),
      ...countWork(guestsLogs),
    },
    clinic: {
      ...{ messages: written.length, conversations: new Set(written.map(({ person }) => person)).size },
      ...own.countDeliveries(
        planned.flatMap(([{ path }, seen]) => (seen.arrivals.length > 0 || unsent.has(path) ? seen : [])),
      ),
      ...countWork(await readLogs(withTurns)),
    },
    careless: {
      ...{ messages: bad.length, conversations: bad.length },
      ...own.countFailures([...(await readAll<object>(bad)).values()]),
      ...countWork(await readLogs(bad.map(sessionOf))),
    },
    desk: {
      ...own.countVisits(visits),
      ...countWork([...visitorsLogs, ...visits.map(({ erasedLog = [] }) => erasedLog)]),
    },
  };
}

/** The service finds its database empty when it starts, and has the others replay their facts. */
async function dropReports({ copies, servers, proxies }: Cluster): Promise<void> {
  const ofReports = copies.filter(({ service }) => service === 'reports');
  const name = new URL(proxies.urls.REPORTS_DATABASE_URL ?? '').username;
  await Promise.all(ofReports.map((copy) => copy.stop()));
  await asSuperuser(servers.postgres.port, 'postgres', [
    `drop database ${name} with (force)`,
    `create database ${name} owner ${name}`,
  ]);
  await Promise.all(ofReports.map((copy) => copy.resume()));
}
