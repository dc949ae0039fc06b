import { defineConfig } from 'recado';

export default defineConfig({
  apps: {
    support: {
      instruction: 'You answer customers from the FAQ. Hand off what you cannot solve, and say why.',
      bursts: 'merge',
      handoff: true,
      handoffReply: 'I am passing you to a colleague.',
      knowledge: [{ id: 'returns', title: 'Returns', text: 'Returns are free for 30 days.' }],
      channels: {
        chatwoot: {
          url: process.env.CHATWOOT_URL,
          accountId: process.env.CHATWOOT_ACCOUNT_ID,
          botToken: process.env.CHATWOOT_BOT_TOKEN,
          webhookSecret: process.env.CHATWOOT_WEBHOOK_SECRET,
          logHandoffs: true,
        },
      },
    },
  },
});
