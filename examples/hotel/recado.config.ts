// A hotel's guest service. docs/guides/conversations.md walks through it.
import { defineConfig, defineTool } from 'recado';
import { z } from 'zod';

const refund = defineTool({
  name: 'refund',
  description: 'Refund an amount of money to the guest.',
  parameters: z.object({ amount: z.number().positive() }),
  needsApproval: ({ amount }) => amount > 50,
  run({ amount }, { update }) {
    update('app:refunded', (total = 0) => total + amount);
    return { refunded: amount };
  },
});

const bookTable = defineTool({
  name: 'book_table',
  description: 'Book a table at the restaurant for dinner. The restaurant confirms later.',
  parameters: z.object({ guests: z.int().positive() }),
  deferred: true,
  waitSeconds: 600,
  run({ guests }, { callbackId }) {
    // A real tool sends the id to the other system. Here you are the restaurant.
    console.log(`A table for ${guests}? Post {"result": ...} to /v1/apps/hotel/callbacks/${callbackId}`);
    return { status: 'The restaurant has been asked.' };
  },
});

const wakeUp = defineTool({
  name: 'wake_up',
  description: 'Wake the guest, or remind them, in some minutes.',
  parameters: z.object({ minutes: z.number().nonnegative() }),
  run({ minutes }, { schedule }) {
    schedule({ id: 'wake-up', at: Date.now() + minutes * 60_000, text: 'It is time for the wake-up call.' });
    return { wakeUpInMinutes: minutes };
  },
});

const pillows = defineTool({
  name: 'pillows',
  description: 'Show which pillows there are.',
  run(_, { offer }) {
    offer([
      { id: 'feather', label: 'Feather' },
      { id: 'foam', label: 'Memory foam' },
    ]);
    return { pillows: 'Feather or memory foam' };
  },
});

export default defineConfig({
  apps: {
    hotel: {
      instruction: ({ state }) =>
        `You serve a hotel's guest, who is in room ${state.room ?? 'unknown'}. Be brief.`,
      timeZone: 'America/Sao_Paulo',
      bursts: 'merge',
      profile: true,
      handoff: true,
      tools: [refund, bookTable, wakeUp, pillows],
      hooks: {
        beforeTurn: ({ text }) =>
          /\d{16}/.test(text) ? { reply: 'Please pay at the desk, not here.' } : undefined,
        beforeTool: ({ tool, args }) =>
          tool === 'refund' && args.amount > 5_000
            ? { result: { error: 'Only the desk refunds so much.' } }
            : undefined,
        beforeReply: ({ text }) => ({ text: text.replace(/\d{12}(\d{4})/g, '•••• $1') }),
      },
    },
  },
});
