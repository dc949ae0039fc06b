// The apps under chaos. Their tools write each run to a ledger, which no fault touches.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, defineTool, type Tool } from 'recado';
import { z } from 'zod';
import { whatsAppFrom } from '../speed/whatsapp-config.ts';
import type { Run } from './ledger.ts';
import { PRICE } from './own-counts.ts';

type Args = { message: string };

const WAIT_SECONDS = 20;
/** Longer than a lease. */
const BLOCK_MS = 14_000;
const TOOL_EXIT_CODE = Number(process.env.TOOL_EXIT_CODE);
const TOOL_MS = { least: 30, most: Number(process.env.TOOL_MS) };

const record = (run: Run): void => appendFileSync(process.env.LEDGER ?? '', `${JSON.stringify(run)}\n`);

const ledgered = (name: string, options: Partial<Tool<Args>> = {}): Tool<Args> =>
  defineTool({
    name,
    description: `The tool ${name}.`,
    parameters: z.object({ message: z.string() }),
    ...options,
    async run(args, context) {
      const { idempotencyKey, callbackId } = context;
      const run = { name, ...args, idempotencyKey, callbackId, pid: process.pid, startedAt: Date.now() };
      record(run);
      await sleep(Math.max(TOOL_MS.least, Math.random() * TOOL_MS.most));
      await options.run?.(args, context);
      record({ ...run, returnedAt: Date.now() });
      return { done: true };
    },
  });

const tools = [ledgered('charge'), ledgered('lookup', { idempotent: true })];

const remind = ledgered('remind', {
  run: ({ message }, { schedule }) =>
    schedule({ id: message, at: Date.now() + 3_000, text: `reminder of ${message}` }),
});

const bad = (name: string, run: () => unknown): Tool<Args> => ledgered(name, { idempotent: true, run });

const badTools = [
  bad('throw_later', () => new Promise(() => setTimeout(() => JSON.parse('{')))),
  bad('exit', () => process.exit(TOOL_EXIT_CODE)),
  bad('block', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, BLOCK_MS)),
];

const whatsapp = { ...whatsAppFrom(process.env), messagesPerSecond: 24 };

/** A session finishes only when the run says so, which lets the checker count conversations. */
const common = { instruction: 'Answer.', idleSeconds: 86_400, prices: { 'gemini-3.8-flash': PRICE } };

export default defineConfig({
  apps: {
    careless: { ...common, tools: badTools },
    chaos: { ...common, tools },
    clinic: {
      ...common,
      words: { optedOut: 'Confirmed STOP', optedIn: 'Confirmed START' },
      channels: { whatsapp },
    },
    desk: {
      ...common,
      handoff: true,
      tools: [...tools, ledgered('explode', { run: () => Promise.reject(new Error('On fire')) })],
      hooks: {
        beforeTurn({ text }) {
          if (text.startsWith('unhook')) throw new Error('Off the hook');
        },
      },
    },
    hotel: {
      ...common,
      bursts: 'merge',
      tools: [
        ...tools,
        remind,
        ledgered('refund', { needsApproval: true, waitSeconds: WAIT_SECONDS }),
        ledgered('book', { deferred: true, waitSeconds: WAIT_SECONDS }),
      ],
    },
  },
});
