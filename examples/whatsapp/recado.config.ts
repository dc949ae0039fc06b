import { defineConfig, defineTool } from 'recado';
import { z } from 'zod';

const freeTimes = defineTool({
  name: 'free_times',
  description: 'Show the free times for an appointment.',
  run(_, { offer }) {
    const times = ['09:00', '11:30', '15:00'];
    offer(times.map((time) => ({ id: time, label: time })));
    return { times };
  },
});

const book = defineTool({
  name: 'book',
  description: 'Book an appointment at a time.',
  parameters: z.object({ time: z.string() }),
  needsApproval: true,
  approver: 'user',
  run: ({ time }, { state }) => ({ booked: time, name: state['user:contactName'] }),
});

const template = process.env.WHATSAPP_TEMPLATE;

export default defineConfig({
  apps: {
    clinic: {
      instruction:
        'You book appointments at a clinic, on WhatsApp. Be brief. The patient is {user:contactName?}.',
      bursts: 'merge',
      transcription: { model: 'gemini-3.8-flash' },
      tools: [freeTimes, book],
      channels: {
        whatsapp: {
          phoneNumberId: process.env.WHATSAPP_PHONE_NUMBER_ID,
          accessToken: process.env.WHATSAPP_ACCESS_TOKEN,
          appSecret: process.env.WHATSAPP_APP_SECRET,
          verifyToken: process.env.WHATSAPP_VERIFY_TOKEN,
          template: template ? { name: template, language: 'en_US' } : undefined,
        },
      },
    },
  },
});
