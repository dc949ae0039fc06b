import { defineConfig, defineTemplate } from 'recado';
import { z } from 'zod';
import { clinic } from './recado.config.js';

const { env } = process;

const settings = z.object({
  instruction: z.string().min(1).max(20_000).describe('What the assistant is told'),
  timeZone: z.string().default('America/New_York'),
  fee: z.number().min(0).default(80).describe('Of one appointment'),
  about: z.string().max(50_000).optional().describe('Hours, address and whatever else patients ask'),
  whatsapp: z
    .object({ phoneNumberId: z.string(), accessToken: z.string().meta({ secret: true }) })
    .meta({ admin: true })
    .optional(),
});

export default defineConfig({
  templates: {
    clinic: defineTemplate({
      settings,
      app: ({ about, whatsapp, ...given }) => ({
        ...clinic(given),
        knowledge: about ? [{ id: 'about', text: about }] : [],
        // Every clinic's number belongs to your one Meta app, so they share its secret and its callback.
        channels: {
          whatsapp: whatsapp && {
            ...whatsapp,
            appSecret: env.WHATSAPP_APP_SECRET,
            verifyToken: env.WHATSAPP_VERIFY_TOKEN,
            apiUrl: env.WHATSAPP_API_URL,
          },
        },
      }),
    }),
  },
});
