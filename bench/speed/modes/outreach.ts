import { setTimeout as sleep } from 'node:timers/promises';
import type { OutreachProgress } from '@recado/contracts';
import type { Stack } from '@recado/platform';
import { startModel } from '../children.ts';
import { reportFailures } from '../crowd.ts';
import { median, percentile, printTable } from '../figures.ts';
import { expectAnswer, newId, timed } from '../load.ts';
import { Monitor } from '../monitor.ts';
import { Recado, type Setup, STUCK_MS } from '../recado.ts';
import { questionOn } from '../task.ts';
import { peakResidentMb, watchCpu } from '../usage.ts';
import { BusyWhatsApp } from '../whatsapp.ts';

interface OutreachOptions extends Pick<Setup, 'composition' | 'heapMb'> {
  size: number;
  messagesPerSecond: number;
  modelMs: number;
  calmSeconds: number;
  seconds?: number;
}

const PATH = '/v1/apps/bench/outreach/recall';
const LIVE_USERS = 4;
const TURNS_PER_USER = 5;
const MEAN_PAUSE_MS = 500;
const WARM_UP = { atOnce: 32, sessions: 32, turns: 3 };
/** As often as someone who watches its progress would ask. */
const POLL_MS = 5_000;

/** An outreach on WhatsApp, while other users of the same number keep chatting. */
export async function outreach(stack: Stack, options: OutreachOptions): Promise<void> {
  const { size, messagesPerSecond, seconds = Number.POSITIVE_INFINITY } = options;
  const whatsapp = await new BusyWhatsApp().listen();
  stack.defer(() => whatsapp.close());
  Object.assign(whatsapp, { messagesPerSecond, messagingLimit: size });
  const settings = { ...whatsapp.settings, MESSAGES_PER_SECOND: `${messagesPerSecond}` };
  const recado = await Recado.start(stack, await startModel(stack, options.modelMs), {
    ...options,
    settings,
  });
  const { load } = recado;
  whatsapp.postTo(load.url);

  const people = Array.from({ length: size }, () => whatsapp.newPerson());
  const body = {
    channel: 'whatsapp',
    template: { name: 'recall', language: 'en' },
    text: 'Time for a check-up, {{1}}?',
    recipients: people.map(({ phone, name }) => ({ to: `+${phone}`, params: [name] })),
  };
  const progress = (): Promise<OutreachProgress> => load.request(PATH);
  const reached = (): number => people.filter(({ received }) => received.length > 0).length;
  const peakMb = (): string => Math.max(...Object.values(recado.pids).map(peakResidentMb)).toFixed(0);

  async function untilSent(): Promise<void> {
    const end = Date.now() + seconds * 1_000;
    for (let [left, since] = [size, Date.now()]; left > 0 && Date.now() < end; ) {
      await sleep(Math.min(POLL_MS, end - Date.now()));
      const { pending } = await progress();
      if (pending < left) [left, since] = [pending, Date.now()];
      if (Date.now() - since > STUCK_MS) throw new Error(`The outreach is stuck, with ${left} pending.`);
    }
  }

  const rows = [['While', 'Seconds', 'Live turns', 'p50, s', 'p95, s', 'Slowest, s', '÷ calm', 'Peak MB']];
  let calm: number[] | undefined;
  async function measure(name: string, work: () => Promise<unknown>): Promise<number> {
    const working = timed(work);
    const chats = Array.from({ length: LIVE_USERS }, () => chat(whatsapp, working));
    const [took, ...byUser] = await Promise.all([working, ...chats]);
    const times = byUser.flat();
    calm ??= times;
    const [now = [], usual = []] = [times, calm].map((all) => [median(all), percentile(all, 0.95)]);
    const ratios = now.map((time, at) => (time / (usual[at] ?? 0)).toFixed(2)).join(', ');
    const figures = [...now, percentile(times, 1)].map((time) => time.toFixed(2));
    rows.push([name, took.toFixed(1), `${times.length}`, ...figures, ratios, peakMb()]);
    return took;
  }

  await load.round(WARM_UP);
  await chat(whatsapp, sleep(POLL_MS));
  const monitor = new Monitor(stack, recado);
  await measure('Calm', () => sleep(options.calmSeconds * 1_000));
  await measure('The PUT', () => load.request(PATH, body, 'PUT'));
  const [cpu, before] = [watchCpu(recado.pids), reached()];
  const sending = untilSent().then(() => ({ sent: reached() - before, cpuMs: cpu() }));
  const took = await measure('Sending', () => sending);
  const { sent, cpuMs } = await sending;
  if (options.seconds) await measure('The DELETE', () => load.request(PATH, {}, 'DELETE'));
  await recado.settled();
  await whatsapp.untilReported();

  console.log(`${recado.name}, with an outreach to ${size}:`);
  printTable(rows);
  const used = Object.entries(cpuMs).map(([name, ms]) => `${name} ${(ms / took / 10).toFixed(0)}`);
  console.log(`${(sent / took).toFixed(1)} messages a second. Percent of a core: ${used.join(', ')}`);
  console.log(`WhatsApp refused ${whatsapp.tooFast} sends as too fast.`);
  monitor.print();

  const { read, suppressed } = await progress();
  const wrong = people.flatMap(({ name, received: { length } }) =>
    length > 1 ? `${name} got ${length} messages.` : [],
  );
  if (read !== reached() || read + suppressed !== size)
    wrong.push(`${reached()} people were reached. Recado counts ${read} read and ${suppressed} suppressed.`);
  reportFailures(wrong, recado.crashes);
}

/** Writes again soon after each reply. Returns each turn's time in seconds, from the webhook to the reply's arrival. */
async function chat(whatsapp: BusyWhatsApp, end: Promise<unknown>): Promise<number[]> {
  let isOver = false;
  void Promise.allSettled([end]).then(() => {
    isOver = true;
  });
  const times: number[] = [];
  while (!isOver) {
    const person = whatsapp.newPerson();
    for (let turn = 1; turn <= TURNS_PER_USER && !isOver; turn++) {
      const order = newId();
      times.push(
        await timed(async () => expectAnswer(await whatsapp.ask(person, questionOn(order)), order, turn)),
      );
      // At random, so that the turns do not fall in step with the outreach's pace.
      await sleep(Math.random() * 2 * MEAN_PAUSE_MS);
    }
  }
  return times;
}
