// Runs the channel suite in this process: each case has a Recado of its own, which listens on loopback.
import { setTimeout as sleep } from 'node:timers/promises';
import { OpenChannels } from '@recado/ingest';
import type { ChannelCase, ChannelDriver } from '@recado/sdk/testing';
import { z } from 'zod';
import { parseConfig } from '../../config/load.ts';
import { Harness } from '../harness.ts';
import type { Services } from '../services.ts';
import { INSTRUCTION, SuiteModel, TOOLS } from './app.ts';
import { casesFor } from './cases.ts';
import { asLanguageModel } from './model.ts';
import { type Case, type Host, nameOf, Scene } from './scene.ts';

const APP = 'suite';
/** A stop interrupts running work at once, as a crash would, and the pauses after a failure are short. */
const TIMING = { drainMs: 1, retryMs: 50, sweepMs: 250, graceMs: 500 };
/** A call that ignores its signal holds up a stop. After this time the stand-in ends it. */
const STOP_MS = 500;

const fn = z.custom((value) => typeof value === 'function', 'must be a function');
const Driver = z
  .object({
    channel: fn,
    newChat: fn,
    beforeSend: fn,
    request: fn.optional(),
    forge: fn.optional(),
    deliver: fn.optional(),
  })
  .refine(
    ({ request, forge, deliver }) => (deliver ? !request : request && forge),
    'It needs `request` and `forge`, or else `deliver`',
  );

export function channelSuite(driver: ChannelDriver): ChannelCase[] {
  const { error } = Driver.safeParse(driver);
  if (error) throw new TypeError(`The driver of channelSuite() is not valid.\n${z.prettifyError(error)}`);
  return casesFor(driver).map((one) => ({ id: one.id, name: one.name, run: () => play(one, driver) }));
}

async function play(one: Case, driver: ChannelDriver): Promise<void> {
  const model = new SuiteModel();
  const channels = new OpenChannels();
  const app = { instruction: INSTRUCTION, tools: TOOLS, model: asLanguageModel(model), summaries: false };
  const config = parseConfig({ apps: { [APP]: app }, embedding: { model: 'none' } }, 'This');
  const harness = await Harness.prepare(config, true, { channels, timing: TIMING, logLevel: 'silent' });
  const host = new InProcess(harness, model, async () => {
    await channels.update(APP);
    await channels.update(APP, { channels: { [nameOf(driver)]: driver.channel() } });
  });
  try {
    await host.start();
    await Scene.play(one, host, driver);
  } finally {
    await host.stop();
    await harness.close();
  }
}

class InProcess implements Host {
  readonly app = APP;
  readonly patienceMs = 20_000;
  url = '';
  stop = async (): Promise<void> => {};
  #services?: Services;

  constructor(
    private readonly harness: Harness,
    readonly model: SuiteModel,
    private readonly openChannel: () => Promise<void>,
  ) {}

  async start(): Promise<void> {
    await this.openChannel();
    await new Promise<void>((started, failed) => {
      const running = this.harness.run(async (services) => {
        [this.#services, this.url] = [services, await services.listen()];
        await new Promise<void>((end) => {
          this.stop = () => Promise.resolve(end()).then(() => running);
          started();
        });
      });
      running.catch(failed);
    });
  }

  async restart(whileDown: () => void): Promise<void> {
    const stopped = this.stop();
    await Promise.race([stopped, sleep(STOP_MS)]);
    whileDown();
    await stopped;
    await this.start();
  }

  async runSql(statement: string): Promise<unknown> {
    return this.#services?.runSql(statement);
  }
}
