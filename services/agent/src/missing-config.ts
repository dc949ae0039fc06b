// During a deploy, a copy may get an input for an app or a tool that only other copies have, or that none has yet.
import { sessionKey, type TurnInput, type WaitingCall } from '@recado/contracts';
import { appPart, type ServiceContext } from '@recado/platform';
import { type App, withoutModel } from './app.ts';
import type { Ending } from './events/outcome.ts';
import { findSession } from './sessions/store.ts';
import type { InputTask } from './turn/state/commits.ts';

const toolPart = (app: string, { name, agent }: Pick<WaitingCall, 'name' | 'agent'>): string =>
  `the tool "${agent ? `${agent}.` : ''}${name}" of ${appPart(app)}`;

/** The app's tools and its sub-agents' tools. */
export const toolParts = ({ name: app, tools }: App): string[] =>
  tools.flatMap(({ name, subAgent }) => [
    toolPart(app, { name }),
    ...(subAgent?.tools ?? []).map((tool) => toolPart(app, { name: tool.name, agent: name })),
  ]);

/** For an input whose app this copy lacks. Throws while it waits for a copy that has the app, and else gives its ending. */
export async function endingWithoutApp(
  task: InputTask,
  input: TurnInput,
  { db, outages }: ServiceContext,
): Promise<Ending> {
  const session = await findSession(db, sessionKey(input));
  if (session && input.seq <= session.cancelledUpTo) return { status: 'cancelled' };
  await outages.awaitConfig(appPart(input.app), task);
  const cause = `No copy of the agent has ${appPart(input.app)}`;
  task.log.error({ cause }, 'the input has waited its longest for its app');
  return { status: 'failed', text: withoutModel(input.app).fallbackReply, error: 'unknown_app', cause };
}

/**
 * For an input that ends a call's wait. If this copy lacks the tool, an approved call is left to a running copy that has it.
 * This comes before the turn opens, since a turn that is resumed cannot know that the call has not run.
 */
export async function checkToolOfWait(
  task: InputTask,
  input: TurnInput,
  app: App,
  { outages }: ServiceContext,
): Promise<void> {
  if (!('call' in input) || mayHaveTool(app, input.call)) return;
  if (input.kind === 'decision' && input.decision?.approved)
    await outages.awaitConfig(toolPart(app.name, input.call), task, 0);
  else
    task.log.warn(
      { tool: input.call.name },
      'a wait has ended whose tool is gone; the model is still told how',
    );
}

/** Which tools an MCP server has is known only once it is asked. */
function mayHaveTool(app: App, { name, agent }: WaitingCall): boolean {
  const owner = agent ? app.tools.find((tool) => tool.name === agent)?.subAgent : app;
  if (!owner) return false;
  return (
    owner.tools.some((tool) => tool.name === name) || (owner.mcpServers.length > 0 && name.includes('__'))
  );
}
