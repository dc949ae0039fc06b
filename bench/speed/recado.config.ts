import { defineConfig, defineTool } from 'recado';
import { z } from 'zod';
import { INSTRUCTION, lookUp, MODEL, TOOL } from './task.ts';
import { whatsAppFrom } from './whatsapp-config.ts';

const tool = defineTool({ ...TOOL, parameters: z.object({ order: z.string() }), run: lookUp });

const historyTokens = Number(process.env.HISTORY_TOKENS) || undefined;

const app = { instruction: INSTRUCTION, model: MODEL, tools: [tool], historyTokens };

const { WHATSAPP_API_URL, MESSAGES_PER_SECOND: messagesPerSecond } = process.env;
const channels = WHATSAPP_API_URL ? { whatsapp: { ...whatsAppFrom(process.env), messagesPerSecond } } : {};

export default defineConfig({ apps: { bench: { ...app, channels }, other: app } });
