import { type ChatModel, offlineModel } from '@recado/models';
import type { AppConfig } from '@recado/sdk';
import { type PreparedTool, prepareTool } from './tools/prepare.ts';

const DEFAULTS = {
  fallbackReply: 'Sorry, I could not answer that just now. Please try again.',
  handoffReply: 'I am passing this conversation to a person, who will take it from here.',
  handoff: false,
  memory: true,
  faq: true,
  idleSeconds: 300,
  maxSteps: 32,
  historyTokens: 32_000,
};

/** An app of the config, with its defaults filled in, its model chosen and its schemas compiled. */
export type App = typeof DEFAULTS & {
  name: string;
  instruction: string;
  model: ChatModel;
  tools: PreparedTool[];
};

/** Throws, naming the tool, if one cannot be offered to a model. */
export async function prepareApp(name: string, config: AppConfig, model: ChatModel): Promise<App> {
  const given = Object.fromEntries(Object.entries(config).filter(([, value]) => value !== undefined));
  const tools = await Promise.all((config.tools ?? []).map(prepareTool));
  return { ...DEFAULTS, ...given, name, instruction: config.instruction, model, tools };
}

/** Stands for an app that is not in the config, such as one that runs its own ADK Runner. It takes no turns. */
export function unknownApp(name: string): App {
  return { ...DEFAULTS, name, instruction: '', model: offlineModel, tools: [] };
}

/** When a session that falls silent now will finish. */
export const idleTime = (app: App): number => Date.now() + Math.ceil(app.idleSeconds * 1000);
