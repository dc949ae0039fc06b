// The benchmark's app as a template. As in the clinic example, each app has a secret, a WhatsApp number and a tool of its own.
import { defineConfig, defineTemplate, defineTool } from 'recado';
import { z } from 'zod';
import { lookUp, MODEL, TOOL } from './task.ts';

const bench = defineTemplate({
  settings: z.object({
    instruction: z.string(),
    phoneNumberId: z.string(),
    accessToken: z.string().meta({ secret: true }),
  }),
  app: ({ instruction, ...number }) => ({
    instruction,
    model: MODEL,
    retentionDays: 365,
    tools: [defineTool({ ...TOOL, parameters: z.object({ order: z.string() }), run: lookUp })],
    // Nothing is sent to it. Its address is that of the stand-in model.
    channels: {
      whatsapp: { ...number, appSecret: 's', verifyToken: 'v', apiUrl: process.env.GOOGLE_GEMINI_BASE_URL },
    },
  }),
});

export default defineConfig({ templates: { bench } });
