// Imports one session of N events, and one of ten times as many, each into a new embedded Recado.
// Peak memory and CPU time are read from /proc, so this runs on Linux.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Deployment, type RecadoProcess, until } from '@recado/testing';
import { Command } from 'commander';
import { count } from '../speed/command.ts';
import { command, withRecado } from './harness.ts';

const [smaller, bin] = new Command('npm run bench:import --')
  .argument('[events]', 'in the shorter session', count, 2_000)
  .argument('[bin]', 'the `dist/recado.js` of another build')
  .parse().processedArgs;

function writeSession(file: string, events: number): void {
  appendFileSync(file, '{"events":[');
  for (let n = 0; n < events; n++) {
    const text = Array.from(
      { length: 15 },
      (_, place) => `word${(n * 31 + place * place * 97) % 5_000}`,
    ).join(' ');
    const parts = [{ text, thought_signature: 'A'.repeat(2_000) }];
    const event = {
      id: `e${n}`,
      author: 'shop',
      timestamp: 1_760_000_000 + n,
      content: { role: 'model', parts },
    };
    appendFileSync(file, `${n === 0 ? '' : ','}${JSON.stringify(event)}`);
  }
  appendFileSync(file, '],"id":"long","user_id":"ana"}');
}

function peakMegabytes({ child }: RecadoProcess): number {
  const [, kilobytes = 0] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8')) ?? [];
  return Math.round(Number(kilobytes) / 1_000);
}

/** CPU time depends less on other work on the machine than elapsed time does. */
function cpuSeconds({ child }: RecadoProcess): number {
  const fields = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

async function measure(recado: Deployment, events: number): Promise<Record<string, number>> {
  const file = join(recado.folder, 'session.json');
  writeSession(file, events);
  const [server] = recado.processes.values();
  assert(server);
  const cpuAtStart = cpuSeconds(server);
  const start = performance.now();
  const seconds = (): number => Math.round((performance.now() - start) / 100) / 10;

  const run = command(recado, 'import', file);
  let commandPeak = 0;
  for (; run.child.exitCode === null && !run.child.signalCode; await sleep(20))
    commandPeak = Math.max(commandPeak, peakMegabytes(run));
  assert.equal(await run.exited, 0, run.stderr);
  const accepted = seconds();

  const isDone = async (): Promise<boolean> =>
    (await sleep(250).then(() => recado.api.get('/v1/status'))).backlog === 0;
  await until('all is indexed', isDone, 3_600_000);
  const result = {
    events,
    'file MB': Math.round(statSync(file).size / 1e6),
    'accepted s': accepted,
    'searchable s': seconds(),
    'Recado CPU s': Number((cpuSeconds(server) - cpuAtStart).toFixed(1)),
    'command MB': commandPeak,
    'Recado MB': peakMegabytes(server),
  };
  assert.equal((await recado.api.get('/v1/apps/shop/users/ana/export')).sessions[0].events.length, events);
  return result;
}

const results = [];
for (const events of [smaller, smaller * 10])
  results.push(await withRecado((recado) => measure(recado, events), bin));
console.table(results);
