import { defineConfig, defineTool } from 'recado';
import { z } from 'zod';

const remind = defineTool({
  name: 'remind',
  description: 'Remind the user of something, in some minutes.',
  parameters: z.object({ minutes: z.number().nonnegative(), about: z.string() }),
  run({ minutes, about }, { schedule, idempotencyKey }) {
    schedule({ id: idempotencyKey, at: Date.now() + minutes * 60_000, text: `It is time for: ${about}` });
    return { inMinutes: minutes };
  },
});

export default defineConfig({
  apps: {
    assistant: {
      instruction: 'You are the assistant of {user:contactName?}, on Telegram. Be brief.',
      bursts: 'merge',
      transcription: { model: 'gemini-3.8-flash' },
      tools: [remind],
      channels: {
        telegram: {
          botToken: process.env.TELEGRAM_BOT_TOKEN,
          // Without it the bot polls, and needs no public address.
          webhookSecret: process.env.TELEGRAM_WEBHOOK_SECRET,
        },
      },
    },
  },
});
