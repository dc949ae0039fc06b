// The app under chaos. Its tools write each run to a ledger, which no fault touches.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, defineTool, type Tool } from 'recado';
import { z } from 'zod';

const ledgered = (name: string, idempotent: boolean): Tool<{ message: string }> =>
  defineTool({
    name,
    description: `The tool ${name}.`,
    parameters: z.object({ message: z.string() }),
    idempotent,
    async run({ message }, { idempotencyKey }) {
      appendFileSync(process.env.LEDGER ?? '', `${JSON.stringify({ name, message, idempotencyKey })}\n`);
      await sleep(30);
      return { done: true };
    },
  });

export default defineConfig({
  apps: { chaos: { instruction: 'Answer.', tools: [ledgered('charge', false), ledgered('lookup', true)] } },
});
