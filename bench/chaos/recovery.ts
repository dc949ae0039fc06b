// `npx jiti bench/chaos/recovery.ts`: one fault at a time under steady traffic, and the longest wait that it caused.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '@recado/testing';
import { startCluster } from './cluster.ts';
import { FAULTS } from './faults.ts';
import { scriptedModel } from './model.ts';
import { randomFrom } from './random.ts';
import { newConversation, sendUntilAccepted } from './users.ts';

const SESSIONS = 8;
const TRAFFIC_AROUND_FAULT_MS = 1_500;

const cluster = await startCluster();
cluster.gemini.script = scriptedModel(1);
let sent = 0;

/** Sends one message after another until told to stop. Returns the longest time from a send to its outcome. */
async function longestWait({ session }: { session: string }, stop: AbortSignal): Promise<number> {
  let longest = 0;
  while (!stop.aborted) {
    const [id, start] = [`m${++sent}`, Date.now()];
    while (
      !(
        await sendUntilAccepted<{ final: boolean }>(cluster.apis, `${session}/messages?wait=1`, {
          id,
          text: id,
        })
      ).final
    );
    longest = Math.max(longest, Date.now() - start);
  }
  return longest;
}

try {
  const relevant = FAULTS.filter(({ name }) => !/(freeze|kill) (memory|embedding|reports)/.test(name));
  // This fault runs last, since queries (and so the status) are unreliable for a while after it.
  relevant.sort((a, b) => Number(a.name === 'silence nats') - Number(b.name === 'silence nats'));
  for (const { name, inject } of [{ name: 'no fault', inject: async (): Promise<void> => {} }, ...relevant]) {
    await (cluster.apis[0] as Api).settled();
    const stop = new AbortController();
    const waits = Array.from({ length: SESSIONS }, (_, number) =>
      longestWait(newConversation(number), stop.signal),
    );
    await sleep(TRAFFIC_AROUND_FAULT_MS);
    await inject(cluster, randomFrom(name));
    await sleep(TRAFFIC_AROUND_FAULT_MS);
    stop.abort();
    console.log(`${name.padEnd(22)} ${(Math.max(...(await Promise.all(waits))) / 1000).toFixed(1)} s`);
  }
} finally {
  await cluster.stop();
}
