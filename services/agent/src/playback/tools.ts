// An app whose tools are declared and checked as ever, and answer from a recording in place of running.
import {
  callsOf,
  type Event,
  type Exchange,
  exchangesOf,
  type FunctionCall,
  marksOf,
  type SessionRef,
} from '@recado/contracts';
import { portableName } from '@recado/models';
import type { Bus } from '@recado/platform';
import type { ToolContext } from '@recado/sdk';
import { callKey } from '../events/build.ts';
import { shown } from '../prompt/model-view.ts';
import { normalizeArguments } from '../tools/arguments.ts';
import { toolsOf } from '../tools/built-in.ts';
import { prepareTool } from '../tools/prepare.ts';
import type { Agent, PreparedTool, ToolServer } from '../tools/types.ts';
import { identityOf } from '../turn/calls/loop-guard.ts';
import type { Turn } from '../turn/state/turn.ts';
import type { RecordedTurn } from './recording.ts';

const NOT_RECORDED = {
  error: 'Not run: the recording has no result for this call. Answer with what you have.',
};

/** The same for calls that differ only in what is put right before a tool runs, such as "20" for 20. */
export function meaningOf({ name, args }: FunctionCall, { tools }: Agent): string {
  const all = [...tools, ...tools.flatMap(({ subAgent }) => subAgent?.tools ?? [])];
  const { parameters = {} } = all.find((tool) => tool.name === name) ?? {};
  try {
    return identityOf({ name, args: normalizeArguments(args, parameters) });
  } catch {
    return identityOf({ name, args });
  }
}

/** Each recorded result is given once, to a call of the same tool with the same arguments. */
export class RecordedResults {
  readonly #left: Exchange[];

  constructor({ events }: RecordedTurn) {
    this.#left = exchangesOf(events.flatMap(shown)).filter(
      ({ responseEvent }) => responseEvent && marksOf(responseEvent).awaits?.kind !== 'approval',
    );
  }

  /** With the changes to the state that came with it. */
  give({ events, app }: Turn, context: ToolContext): unknown {
    const asked = exchangesOf(events).find((exchange) => callKey(exchange) === context.idempotencyKey);
    const at = this.#left.findIndex(
      ({ call }) => asked && meaningOf(call, app) === meaningOf(asked.call, app),
    );
    if (at < 0) return NOT_RECORDED;
    const [{ response, responseEvent }] = this.#left.splice(at, 1) as [Exchange];
    const delta = responseEvent?.actions?.stateDelta;
    if (delta) Object.assign(context.state, structuredClone(delta));
    return response?.response;
  }
}

interface Setting {
  answer(context: ToolContext): unknown;
  /** The session's. */
  log: Event[];
  bus: Bus;
  ref: SessionRef;
  warn(text: string): void;
}

export async function withToolsAnswering<Whose extends Agent>(
  agent: Whose,
  setting: Setting,
): Promise<Whose> {
  const served = await Promise.all(agent.mcpServers.map((server) => toolsOfServer(server, setting)));
  const own = { ...agent, tools: [...agent.tools, ...served.flat()], mcpServers: [] };
  // The built-in hand-off is left as it is, since all that it does is end the turn.
  const offered = await toolsOf({ ...own, handoff: false }, setting.bus, setting.ref);
  const tools = offered.map(async (tool) => ({
    ...tool,
    run: (_args: unknown, context: ToolContext) => setting.answer(context),
    subAgent: tool.subAgent && (await withToolsAnswering(tool.subAgent, setting)),
  }));
  return { ...own, tools: await Promise.all(tools) };
}

/** A server is asked for its list of tools, and for nothing else. */
async function toolsOfServer(server: ToolServer, { log, warn }: Setting): Promise<PreparedTool[]> {
  const listed = await server.tools();
  if (listed.length > 0) return listed;
  warn(
    `The MCP server "${server.name}" lists no tools. Those that a session called are offered by name alone.`,
  );
  const names = log.flatMap(callsOf).map(({ name }) => name);
  const prepared = [...new Set(names)]
    .filter((name) => name.startsWith(portableName(`${server.name}__`)) && name === portableName(name))
    .map((name) => prepareTool({ name, description: name, parameters: { type: 'object' }, run: () => {} }));
  return Promise.all(prepared);
}
