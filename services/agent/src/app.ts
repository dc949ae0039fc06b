import { ownWords } from '@recado/contracts';
import { BackgroundModel, offlineModel, type Transcriber } from '@recado/models';
import type { AppOutline, Log, Stack } from '@recado/platform';
import type { AppConfig, Hooks, SubAgentConfig } from '@recado/sdk';
import { messageOf } from '@recado/text';
import { z } from 'zod';
import { prepareTool } from './tools/prepare.ts';
import type { Agent, PreparedTool } from './tools/types.ts';

export const DEFAULTS = {
  ...ownWords(),
  handoff: false as NonNullable<AppConfig['handoff']>,
  memory: true,
  faq: true,
  idleSeconds: 300,
  maxSteps: 32,
  historyTokens: 32_000,
  modelTimeoutSeconds: 60,
  patienceSeconds: 900,
  bursts: 'queue' as NonNullable<AppConfig['bursts']>,
  timeZone: 'UTC',
  hooks: {} as Hooks,
  prices: {} as NonNullable<AppConfig['prices']>,
};

/** One version of an app, with its defaults filled in, its models chosen and its schemas compiled. */
export type App = Agent &
  typeof DEFAULTS &
  Pick<AppConfig, 'budget' | 'delayReply' | 'profile' | 'transcription'> & {
    /** Absent for an app of the config. */
    version?: number;
    summariser?: BackgroundModel;
    transcriber?: Transcriber;
  };

/** What the process provides for an app. */
export interface Host {
  chooseModels(
    config: Pick<AppConfig, 'model' | 'fallbackModel' | 'generation'>,
  ): Promise<Pick<Agent, 'model' | 'fallbackModel'>>;
  /** Absent in playback, where no voice note is transcribed. */
  chooseTranscriber?(name: string): Promise<Transcriber>;
  log: Log;
  stack: Stack;
}

const Request = z.object({
  request: z
    .string()
    .min(1)
    .describe('The task, with every fact that it needs: the agent cannot see the conversation'),
});

/** Throws, naming the tool, if one cannot be offered to a model. */
export async function prepareApp(name: string, config: AppConfig, host: Host): Promise<App> {
  const given = Object.fromEntries(Object.entries(config).filter(([, value]) => value !== undefined));
  const app: App = {
    ...DEFAULTS,
    ...given,
    ...ownWords(config),
    ...(await prepareParts(name, config, host)),
  };
  if (config.transcription) app.transcriber = await host.chooseTranscriber?.(config.transcription.model);
  if (config.summaries) {
    const named = config.summaries === true ? undefined : config.summaries.model;
    // A limit that suits replies would cut every summary off.
    const ofApp = { model: config.model, generation: { ...config.generation, maxOutputTokens: undefined } };
    const { model } = await host.chooseModels(named ? { model: named } : ofApp);
    if (model !== offlineModel) app.summariser = new BackgroundModel(model, 'summaries');
  }
  for (const [subName, subConfig] of Object.entries(config.subAgents ?? {})) {
    if (app.tools.some((tool) => tool.name === subName))
      throw new Error(`sub-agent ${subName}: a tool has the same name`);
    const tool = await prepareSubAgent(subName, withInherited(subConfig, config), app, host).catch(
      (error: unknown) => {
        throw new Error(`sub-agent ${subName}, ${messageOf(error)}`);
      },
    );
    app.tools.push(tool);
  }
  return app;
}

/** A sub-agent with no model of its own starts from the app's models and their settings. */
export function withInherited(subAgent: SubAgentConfig, app: AppConfig): SubAgentConfig {
  if (subAgent.model) return subAgent;
  return {
    ...subAgent,
    model: app.model,
    fallbackModel: subAgent.fallbackModel ?? app.fallbackModel,
    generation: { ...app.generation, ...subAgent.generation },
  };
}

async function prepareSubAgent(
  name: string,
  config: SubAgentConfig,
  { memory, faq }: App,
  host: Host,
): Promise<PreparedTool> {
  const { description, maxSteps = DEFAULTS.maxSteps } = config;
  const subAgent = { ...(await prepareParts(name, config, host)), maxSteps, memory, faq, handoff: false };
  // It counts as idempotent because, after a crash, a sub-agent resumes from its own events.
  const tool = await prepareTool({ name, description, parameters: Request, idempotent: true, run: () => {} });
  return { ...tool, subAgent };
}

async function prepareParts(
  name: string,
  config: AppConfig,
  host: Host,
): Promise<Omit<Agent, keyof typeof DEFAULTS>> {
  const { model, fallbackModel } = await host.chooseModels(config);
  const tools = await Promise.all((config.tools ?? []).map(prepareTool));
  const servers = Object.entries(config.mcpServers ?? {}).map(async ([serverName, serverConfig]) => {
    const { McpServer } = await import('./mcp/server.ts');
    const server = new McpServer(
      serverName,
      serverConfig,
      host.log.child({ agent: name, mcpServer: serverName }),
    );
    host.stack.defer(() => server.close());
    return server;
  });
  return {
    name,
    instruction: config.instruction,
    model,
    fallbackModel,
    tools,
    mcpServers: await Promise.all(servers),
  };
}

/** Stands for an app in work that calls no model, and for one that is unknown here, such as one that runs its own ADK Runner. */
export function withoutModel(name: string, outline?: AppOutline): App {
  const { timeZone = DEFAULTS.timeZone, idleSeconds = DEFAULTS.idleSeconds } = outline ?? {};
  return {
    ...DEFAULTS,
    name,
    timeZone,
    idleSeconds,
    instruction: '',
    model: offlineModel,
    tools: [],
    mcpServers: [],
  };
}

/** When a session will finish if it gets no further input. */
export const idleTime = (app: App): number => Date.now() + Math.ceil(app.idleSeconds * 1000);

/** How long a turn waits for a model or for ingest while it is unavailable. */
export const maxOutageMs = ({ patienceSeconds }: Pick<App, 'patienceSeconds'>): number =>
  patienceSeconds * 1000;

/** Every model that the agent may call for the app. */
export const modelsOf = ({
  tools,
  summariser,
  transcriber,
  ...app
}: App): ({ name: string } | undefined)[] => [
  ...[app, ...tools.flatMap(({ subAgent }) => subAgent ?? [])].flatMap((agent) => [
    agent.model,
    agent.fallbackModel,
  ]),
  summariser?.model,
  transcriber,
];
