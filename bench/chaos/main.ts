// `npm run chaos`: traffic through two copies of each service while faults strike, outages of the model, and a verdict.
import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '@recado/testing';
import { Command } from 'commander';
import { count } from '../speed/command.ts';
import { checkClinic } from './check-clinic.ts';
import { followFeed } from './check-feed.ts';
import { checkReports } from './check-reports.ts';
import { check, type Verdict, VIOLATIONS } from './checker.ts';
import { Clinic } from './clinic.ts';
import { startCluster } from './cluster.ts';
import { playVisitors } from './desk.ts';
import { untilDrained } from './drain.ts';
import { FAULTS, QUICK_RESTART } from './faults.ts';
import { scriptedModel } from './model.ts';
import { OUTAGES, WAITING_SESSIONS, waitThrough } from './outage.ts';
import { playPatients } from './patients.ts';
import { randomFrom, shuffled } from './random.ts';
import { Staff } from './staff.ts';
import { converse, newConversation } from './users.ts';

const options = new Command('npm run chaos --')
  .option('--seed <n>', 'chooses the traffic and the faults', Number, 1)
  .option('--messages <n>', 'how many to send', Number, 2_000)
  .option('--sessions <n>', 'over how many sessions', Number, 100)
  .option('--rounds <n>', 'how often each kind of fault is injected', Number, 3)
  .option('--quick-restarts <n>', 'how many quick restarts of Postgres a round has', count, 1)
  .option('--heap-mb <n>', "a cap on each process's heap", count)
  .option('--apart <n>', 'seconds from one fault to the next', Number, 4)
  .option('--outage-seconds <n>', 'how long each outage of the model lasts, after the faults', Number, 180)
  .option('--logs <file>', "where to write the services' logs")
  .parse()
  .opts<
    Record<
      'seed' | 'messages' | 'sessions' | 'rounds' | 'quickRestarts' | 'apart' | 'outageSeconds',
      number
    > & {
      heapMb?: number;
      logs?: string;
    }
  >();
const { seed, messages, sessions, rounds, quickRestarts, heapMb, apart, outageSeconds, logs } = options;

const BETWEEN_FAULTS_MS = apart * 1_000;
/** Long enough that most faults find a tool running. */
const TOOL_MS = 600;
const WRONG_FIGURES_SHOWN = 30;

const log = (line: string): void => console.log(`${process.uptime().toFixed(0).padStart(4)} s  ${line}`);

const cluster = await startCluster({ heapMb, toolMs: TOOL_MS });
const [inTurn, answered] = [new Set<string>(), new Set<string>()];
cluster.gemini.script = scriptedModel(seed, inTurn, answered);
let embedded = 0;
cluster.gemini.embedder = (vectors) => {
  embedded++;
  return vectors;
};

const random = randomFrom(seed, 'faults');
const round = [...FAULTS, ...Array.from({ length: quickRestarts - 1 }, () => QUICK_RESTART)];
const faults = Array.from({ length: rounds }, () => shuffled(round, random)).flat();
let faultsInTurn = 0;

async function injectAll(): Promise<void> {
  const injected: Promise<unknown>[] = [];
  for (const fault of faults) {
    await sleep(BETWEEN_FAULTS_MS);
    log(`${fault.name.padEnd(22)} with ${inTurn.size} turns in progress`);
    if (inTurn.size > 0) faultsInTurn++;
    injected.push(fault.inject(cluster, random));
  }
  await Promise.all(injected);
}

const perSession = Math.ceil(messages / sessions);
const withinMs = faults.length * BETWEEN_FAULTS_MS;
// Every third session is with the app that merges bursts and waits.
const everyone = Array.from({ length: sessions }, (_, number) =>
  newConversation(number, number % 3 === 2 ? 'hotel' : 'chaos'),
);
const conversations = everyone.filter(({ user }) => user.includes('chaos'));
const staff = new Staff(
  cluster,
  seed,
  everyone.filter((one) => !conversations.includes(one)),
);
const clinic = new Clinic(cluster);
const checkFeed = followFeed(cluster.apis, 'chaos');

try {
  const patients = playPatients(clinic, seed, withinMs);
  const visitors = playVisitors(cluster.apis, withinMs);
  // Their last stories go on beside the staff's last waits, and a failure is thrown there.
  Promise.all([patients, visitors]).catch(() => {});
  await Promise.all([
    injectAll(),
    staff.sendTriggers(withinMs),
    ...everyone.map((conversation, number) => {
      const letter = staff.guests.includes(conversation) ? 'g' : 's';
      const ids = Array.from({ length: perSession }, (_, index) => `${letter}${number}m${index}x`);
      return converse(cluster.apis, conversation, { ids, withinMs, random: randomFrom(seed, number) });
    }),
  ]);

  log(`All is sent, and the model has answered ${answered.size} times`);
  const drain = async (): Promise<void> => {
    await untilDrained(cluster.apis[0] as Api, () => answered.size);
    log('The backlog is empty');
  };
  await drain();
  const [visits] = await Promise.all([visitors, staff.leave(), patients]);
  await clinic.settle(drain);
  const deliveries = await checkClinic(cluster, clinic);

  const inOutages: Verdict['violations'] = [];
  for (const name of outageSeconds > 0 ? Object.keys(OUTAGES) : []) {
    const waiting = Array.from({ length: WAITING_SESSIONS }, (_, at) =>
      newConversation(sessions + conversations.length + at),
    );
    conversations.push(...waiting);
    inOutages.push(...(await waitThrough(cluster, name, outageSeconds, waiting)));
    await drain();
  }

  const inFeed = await checkFeed(conversations);
  const { violations, outcomes, results } = await check(cluster, conversations, staff);
  const reports = await checkReports(cluster, {
    ...{ conversations, staff, visits, deliveries: deliveries.observed },
    embedded: () => embedded,
    untilDrained: drain,
  });
  log('All is checked');
  violations.push(...inOutages, ...inFeed, ...deliveries.violations, ...reports.violations);
  const all = [...conversations, ...staff.guests];
  const sent = all.flatMap((conversation) => conversation.messages);
  const repeated = sent.filter(({ receipts }) => receipts.length > 1).length;
  console.log(
    `\nSeed ${seed}: ${sent.length} messages over ${all.length} sessions, ${repeated} sent more than once.`,
  );
  console.log(
    `${faults.length} faults, of which ${faultsInTurn} landed inside a turn. Outcomes: ${JSON.stringify(outcomes)}`,
  );
  const absences = cluster.disruptions.flatMap(({ who, from, to }) =>
    who === 'postgres' ? (to - from) / 1_000 : [],
  );
  console.log(
    `The agents were without Postgres for these times, in seconds: ${absences.map((seconds) => seconds.toFixed(1)).join(', ')}.`,
  );
  console.log(
    `${results.returned} tool calls returned. Of their results, ${results.excused} were lost with a worker or its lease, and ${results.lost.length} while the worker lived.`,
  );
  console.log(
    `${clinic.expected.length} deliveries on WhatsApp, with ${clinic.outreaches.size} outreaches and ${cluster.whatsapp.statuses.posted} statuses: ${JSON.stringify(deliveries.states)}`,
  );
  console.log(
    `Of the sends in flight, ${deliveries.repeated} were repeated after a crash, and ${deliveries.overtaken} arrived after an expiry, a withdrawal or an opt-out.`,
  );
  for (const [app, counts] of Object.entries(reports.counts))
    console.log(`The checker's counts for the report of ${app}: ${JSON.stringify(counts)}`);
  for (const { detail } of reports.violations.slice(0, WRONG_FIGURES_SHOWN)) console.log(detail);
  for (const kind of VIOLATIONS) {
    const found = violations.filter((violation) => violation.kind === kind);
    console.log(
      `${String(found.length).padStart(6)}  ${kind}${found[0] ? `, such as ${found[0].detail}` : ''}`,
    );
  }
  process.exitCode = violations.length === 0 ? 0 : 1;
} catch (error) {
  for (const {
    service,
    process: { stdout, stderr },
  } of cluster.copies)
    console.error(`The end of ${service}'s log:\n${(stdout + stderr).slice(-3_000)}`);
  throw error;
} finally {
  staff.stop();
  await cluster.stop();
  const processes = cluster.copies.flatMap((copy) => copy.processes);
  if (logs)
    await writeFile(
      logs,
      processes.map(({ stdout, stderr }) => stdout + stderr),
    );
}
