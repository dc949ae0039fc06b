import { setTimeout as sleep } from 'node:timers/promises';
import type { Stack } from '@recado/platform';
import { startModel } from '../children.ts';
import { printTable, sum } from '../figures.ts';
import { drain } from '../load.ts';
import { Recado } from '../recado.ts';
import { watchCpu } from '../usage.ts';

const COOL_DOWN_MS = 30_000;

/** What it costs to follow sessions in which nothing happens. */
export async function streams(
  stack: Stack,
  { streams: count, seconds }: Record<'streams' | 'seconds', number>,
): Promise<void> {
  const recado = await Recado.start(stack, await startModel(stack));
  const { sessions } = await recado.load.round({ atOnce: 32, sessions: count, turns: 1 });
  await drain(sessions, 32, (session) => recado.load.follow(`${session}/stream`));
  await sleep(COOL_DOWN_MS);

  const cpu = watchCpu(recado.pids);
  await sleep(seconds * 1_000);
  const used = cpu();
  printTable([
    ['', '% of a core'],
    ...Object.entries({ ...used, All: sum(Object.values(used)) }).map(([name, ms]) => [
      name,
      (ms / seconds / 10).toFixed(2),
    ]),
  ]);
}
