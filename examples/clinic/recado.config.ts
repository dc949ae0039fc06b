import { type AppConfig, defineConfig, defineTool } from 'recado';
import { z } from 'zod';

const DAY_MS = 86_400_000;
const { env } = process;

type Clinic = { instruction: string; timeZone: string; fee: number };

const Booking = z.object({ at: z.iso.datetime({ offset: true }) });

const book = ({ timeZone, fee }: Clinic) =>
  defineTool({
    name: 'book',
    description: "Book the patient's appointment, or move the one that they have.",
    parameters: Booking,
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
      const receipt = `Booked: ${at}\nDue: ${fee.toFixed(2)}\n`;
      attach({ mimeType: 'text/plain', name: 'receipt.txt', data: Buffer.from(receipt) });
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

export const clinic = (given: Clinic): AppConfig => ({
  instruction: `${given.instruction} The patient is {user:contactName?}.`,
  timeZone: given.timeZone,
  bursts: 'merge',
  transcription: { model: 'gemini-3.8-flash' },
  tools: [book(given), cancel],
});

export default defineConfig({
  apps: {
    clinic: {
      ...clinic({
        instruction: 'You book appointments at a clinic. Be brief.',
        timeZone: 'America/New_York',
        fee: 80,
      }),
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
