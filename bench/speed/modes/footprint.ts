import { setTimeout as sleep } from 'node:timers/promises';
import type { Stack } from '@recado/platform';
import { startModel } from '../children.ts';
import { readPostgres } from '../databases.ts';
import { median, printTable, sum } from '../figures.ts';
import type { Shape } from '../load.ts';
import { play, Recado, type Setup } from '../recado.ts';
import { residentMb, watchCpu } from '../usage.ts';

const SAMPLE_MS = 500;
const PARTS = 5;

/** Each service's memory under full load. Every session is also archived and embedded. */
export async function soak(stack: Stack, options: Shape & { seconds: number }): Promise<void> {
  const recado = await Recado.start(stack, await startModel(stack));
  const services = Object.entries(recado.pids).map(([name, pid]) => ({ name, pid, samples: [] as number[] }));
  const sampler = setInterval(() => {
    for (const { pid, samples } of services) samples.push(residentMb(pid));
  }, SAMPLE_MS);

  let turns = 0;
  try {
    for (const end = Date.now() + options.seconds * 1_000; Date.now() < end; ) {
      await play(recado, options);
      turns += options.sessions * options.turns;
    }
  } finally {
    clearInterval(sampler);
  }

  const parts = Array.from({ length: PARTS }, (_, part) => part);
  console.log(`${turns} turns. Resident MB, as the median of each part of the time:`);
  printTable([
    ['', ...parts.map((part) => `${part + 1}/${PARTS}`), 'Peak'],
    ...services.map(({ name, samples }) => {
      const size = samples.length / PARTS;
      const medians = parts.map((part) => median(samples.slice(part * size, (part + 1) * size)));
      return [name, ...[...medians, samples.reduce((a, b) => Math.max(a, b))].map((mb) => mb.toFixed(0))];
    }),
  ]);
}

/** What Recado and its servers use with nothing to do, after one session has been through every service. */
export async function idle(
  stack: Stack,
  options: Setup & Record<'seconds' | 'after', number>,
): Promise<void> {
  const { seconds, after } = options;
  const recado = await Recado.start(stack, await startModel(stack), options);
  await play(recado, { atOnce: 1, sessions: 1, turns: 2 });
  await sleep(after * 1_000);

  const { pids } = recado;
  const before = await readPostgres(recado.databases);
  const cpu = watchCpu(pids);
  await sleep(seconds * 1_000);
  const used = Object.entries(cpu());
  const { transactions, writes, connections } = await readPostgres(recado.databases);

  const share = (rows: typeof used): string => (sum(rows.map(([, ms]) => ms)) / seconds / 10).toFixed(2);
  printTable([
    ['', '% of a core', 'Resident MB'],
    ...used.map(([name, ms]) => [
      name,
      share([[name, ms]]),
      pids[name] ? residentMb(pids[name]).toFixed(0) : '',
    ]),
    ['The services', share(used.filter(([name]) => name in pids))],
    ['With their servers', share(used)],
  ]);
  const perSecond = (count: number): string => (count / seconds).toFixed(2);
  printTable([
    ['Postgres transactions/s', 'Of them writing', 'Connections'],
    [perSecond(transactions - before.transactions), perSecond(writes - before.writes), `${connections}`],
  ]);
}
