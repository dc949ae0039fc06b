import { defineConfig } from 'recado';

export default defineConfig({
  apps: {
    sms: {
      instruction: 'You answer text messages, in a sentence or two.',
      channels: {
        webhook: { url: 'http://127.0.0.1:3000/replies', secret: process.env.WEBHOOK_SECRET },
      },
    },
  },
});
