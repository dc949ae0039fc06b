import { defineConfig, defineTool } from 'recado';
import { z } from 'zod';

const DAY_MS = 86_400_000;
const timeZone = 'America/New_York';
const { env } = process;

const book = defineTool({
  name: 'book',
  description: "Book the patient's appointment, or move the one that they have.",
  parameters: z.object({ at: z.iso.datetime({ offset: true }) }),
  needsApproval: true,
  approver: 'user',
  approvalText: ({ at }) =>
    `Book you for ${new Date(at).toLocaleString('en', { timeZone, dateStyle: 'full', timeStyle: 'short' })}?`,
  run({ at }, { state, schedule, attach }) {
    state['user:appointment'] = at;
    // The id is the user's, so a booking that is moved in any session still has one reminder.
    schedule({
      id: 'user:reminder',
      at: Date.parse(at) - DAY_MS,
      expiresAt: at,
      channel: 'whatsapp',
      text: `Remind the patient of their appointment at ${at}.`,
    });
    attach({ mimeType: 'text/plain', name: 'receipt.txt', data: Buffer.from(`Booked: ${at}\nDue: 80.00\n`) });
    return { booked: at };
  },
});

const cancel = defineTool({
  name: 'cancel',
  description: "Cancel the patient's appointment.",
  run(_, { state, unschedule }) {
    state['user:appointment'] = null;
    unschedule('user:reminder');
    return { cancelled: true };
  },
});

export default defineConfig({
  apps: {
    clinic: {
      instruction: 'You book appointments at a clinic. Be brief. The patient is {user:contactName?}.',
      timeZone,
      bursts: 'merge',
      transcription: { model: 'gemini-3.8-flash' },
      tools: [book, cancel],
      channels: {
        whatsapp: {
          phoneNumberId: env.WHATSAPP_PHONE_NUMBER_ID,
          accessToken: env.WHATSAPP_ACCESS_TOKEN,
          appSecret: env.WHATSAPP_APP_SECRET,
          verifyToken: env.WHATSAPP_VERIFY_TOKEN,
          apiUrl: env.WHATSAPP_API_URL,
          template: env.WHATSAPP_TEMPLATE ? { name: env.WHATSAPP_TEMPLATE, language: 'en_US' } : undefined,
        },
      },
    },
  },
});
