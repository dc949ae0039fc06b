// Tells a provider that rejects one conversation from one that rejects every request of an app.
import { type ChatModel, ModelError, type Prompt } from '@recado/models';
import type { Dependency } from '@recado/platform';
import { generateWithTimeout } from '../middleware/deadline.ts';
import { tracedChat } from '../middleware/telemetry.ts';
import type { Thread } from '../state/thread.ts';

/** The provider rejects the agent's settings, tools or instruction, whatever the user has said. */
export class SettingsRejected extends ModelError {
  constructor({ message, httpStatus }: ModelError) {
    super('rejected', message, httpStatus);
  }
}

export const isRejection = (error: unknown): error is ModelError =>
  error instanceof ModelError && error.fault === 'rejected';

/** A model as one agent calls it. Other agents may use the same model and key with settings that it accepts. */
export function settingsDependency({ turn, agent, isMain }: Thread, model: ChatModel): Dependency {
  const caller = `${isMain ? '' : `sub-agent "${agent.name}" of `}app "${turn.app.name}"`;
  return {
    kind: 'model',
    name: `${model.name} for every request of ${caller}`,
    credential: model.credential,
    diagnose: (error) => (error instanceof SettingsRejected ? 'broken' : undefined),
  };
}

/**
 * Sends a rejected prompt again with a greeting in place of the conversation, and gives the error if that is rejected
 * too. The greeting has nothing of the user's, so the provider's words about it can be shown in the status.
 */
export async function rejectionOfSettings(
  thread: Thread,
  model: ChatModel,
  rejected: Omit<Prompt, 'contents'>,
): Promise<SettingsRejected | undefined> {
  const { agent, turn } = thread;
  const greeting: Prompt = {
    ...rejected,
    // An instruction that was filled in may hold the user's state.
    instruction: rejected.instruction === agent.instruction ? rejected.instruction : 'Answer in one word.',
    contents: [{ role: 'user', parts: [{ text: 'Hello.' }] }],
  };
  const call = { signal: turn.signal, onChunk(): void {}, silenceSeconds: turn.app.modelTimeoutSeconds };
  try {
    const { usage } = await tracedChat(thread, model, () => generateWithTimeout(model, greeting, call));
    await turn.context.spending.meter(turn.app.name, 'turn', model.name)(usage);
    return undefined;
  } catch (error) {
    return isRejection(error) ? new SettingsRejected(error) : undefined;
  }
}
