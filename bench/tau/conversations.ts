import { readFileSync } from 'node:fs';
import { z } from 'zod';

const Message = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.string().nullish(),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .nullish(),
  tool_call_id: z.string().optional(),
});
export type Message = z.infer<typeof Message>;

const Trajectories = z.array(z.object({ traj: z.array(Message) })).min(1);

/** A recording ends with the user or a tool, but a turn must end with a reply, so this one is added. */
const CLOSING: Message = { role: 'assistant', content: 'The recording ends here.' };

/** The conversations in a file of tau-bench's `historical_trajectories`, without their system messages. */
export function readConversations(file: string): Message[][] {
  const parsed = Trajectories.safeParse(JSON.parse(readFileSync(file, 'utf8').replace(/^\ufeff/, '')));
  if (!parsed.success) {
    const [{ path = [], message = '' } = {}] = parsed.error.issues;
    throw new Error(`It is not a list of tau-bench trajectories. At /${path.join('/')}: ${message}`);
  }
  return parsed.data.map(({ traj }) => {
    const messages = traj.filter(({ role }) => role !== 'system');
    return messages.at(-1)?.role === 'assistant' ? messages : [...messages, CLOSING];
  });
}

export const callsIn = (messages: Message[]): NonNullable<Message['tool_calls']> =>
  messages.flatMap(({ tool_calls }) => tool_calls ?? []);
