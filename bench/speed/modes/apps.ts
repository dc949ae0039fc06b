// Thousands of stored apps beside one: the start, what an idle app costs, and the CPU time of a turn.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Stack } from '@recado/platform';
import { until } from '@recado/testing';
import { type Child, startModel } from '../children.ts';
import { readPostgres } from '../databases.ts';
import { added, alternate, printTable, sum } from '../figures.ts';
import { drain, type Shape, timed } from '../load.ts';
import { play, Recado } from '../recado.ts';
import { INSTRUCTION } from '../task.ts';
import { watchCpu } from '../usage.ts';

const CONFIG = fileURLToPath(new URL('../templates.config.ts', import.meta.url));
const HEAP = new URL('../heap.mjs', import.meta.url);
const PUTS_AT_ONCE = 32;
/** Postgres counts a connection's transactions up to 10 s late, and those of the start are not to be counted at rest. */
const QUIET_MS = 15_000;

type Options = Shape & Record<'apps' | 'busy' | 'idleSeconds' | 'warmUp' | 'rounds', number>;

export async function apps(stack: Stack, options: Options): Promise<void> {
  const model = await startModel(stack);
  const [one, many] = [await withApps(stack, model, 1), await withApps(stack, model, options.apps)];
  const both = [one, many];
  const rows = new Map<string, number[]>([
    ['Seconds to put them all', both.map(({ putSeconds }) => putSeconds)],
  ]);
  const measure = async (name: string, read: (subject: Subject) => Promise<number>): Promise<unknown> =>
    rows.set(name, [await read(one), await read(many)]);

  await measure('Seconds to start', async ({ recado }) => {
    await recado.stop('all');
    return timed(() => recado.serve('all'));
  });
  await measure('Live heap, MB', async (subject) => (await liveHeap(subject)) / 1e6);

  await sleep(QUIET_MS);
  const read = (): Promise<number[]> =>
    Promise.all(both.map(async ({ recado }) => (await readPostgres(recado.databases)).transactions));
  const [before, watches] = [await read(), both.map(({ recado }) => watchCpu(recado.pids))];
  await sleep(options.idleSeconds * 1_000);
  rows.set(
    'At rest, % of a core for Recado',
    watches.map((cpu) => (cpu().all ?? 0) / options.idleSeconds / 10),
  );
  rows.set(
    'At rest, transactions a second',
    (await read()).map((count, at) => (count - (before[at] ?? 0)) / options.idleSeconds),
  );

  let session = 0;
  async function cpuOfTurn([{ recado }, busy]: [Subject, number]): Promise<number> {
    const cpu = watchCpu(recado.pids);
    await play(recado, { ...options, app: () => `app-${session++ % busy}` });
    return sum(Object.values(cpu())) / (options.sessions * options.turns);
  }
  const loads: [Subject, number][] = [
    [one, 1],
    [many, options.busy],
  ];
  await alternate(loads, options.warmUp, cpuOfTurn);
  const figures = await alternate(loads, options.rounds, cpuOfTurn);
  rows.set(
    `CPU ms a turn, with ${options.busy} of them busy`,
    figures.map((ofRounds) => sum(ofRounds) / options.rounds),
  );

  printTable([
    ['', 'One app', `${options.apps} apps`],
    ...[...rows].map(([name, pair]) => [name, ...pair.map((figure) => figure.toFixed(2))]),
  ]);
  const [small = 0, large = 0] = rows.get('Live heap, MB') ?? [];
  console.log(`An idle app takes ${((1_000 * (large - small)) / (options.apps - 1)).toFixed(1)} kB.`);
  const { mean, error } = added(figures[1] ?? [], figures[0] ?? []);
  console.log(`A turn takes ${mean.toFixed(1)}% more, with a standard error of ${error.toFixed(1)}.`);
}

interface Subject {
  recado: Recado;
  heapFile: string;
  putSeconds: number;
}

async function withApps(stack: Stack, model: Child, count: number): Promise<Subject> {
  const folder = await mkdtemp(join(tmpdir(), 'recado-bench-'));
  stack.defer(() => rm(folder, { recursive: true }));
  const heapFile = join(folder, 'heap');
  const settings = {
    RECADO_CONFIG: CONFIG,
    RECADO_SECRET_KEY: 'the-key-of-the-benchmark',
    HEAP_FILE: heapFile,
    NODE_OPTIONS: `--import ${HEAP}`,
  };
  const recado = await Recado.start(stack, model, { composition: 'all', settings });
  const numbers = Array.from({ length: count }, (_, number) => number);
  const putSeconds = await timed(() =>
    drain(numbers, PUTS_AT_ONCE, async (number) => {
      const own = {
        instruction: INSTRUCTION,
        phoneNumberId: `${number}`,
        accessToken: `EAA${'x'.repeat(200)}${number}`,
      };
      await recado.load.request(`/v1/admin/apps/app-${number}`, { template: 'bench', settings: own }, 'PUT');
    }),
  );
  return { recado, heapFile, putSeconds };
}

async function liveHeap({ recado, heapFile }: Subject): Promise<number> {
  process.kill(recado.pids.all as number, 'SIGUSR2');
  return until('the heap is measured', () => readFile(heapFile, 'utf8').then(Number, () => 0));
}
