// What the services would measure in a busy app, made up at random.
import { randomUUID } from 'node:crypto';
import { type Counts, callCounts, duration, type Measurement } from '@recado/contracts';

export const CHANNELS = ['whatsapp', 'api', 'telegram', 'slack', 'chatwoot'];
export const TOOLS = Array.from({ length: 12 }, (_, number) => `tool_${number}`);
const MODELS = ['gemini-3.8-flash', 'anthropic/claude', 'openai/gpt'];
const FAILURES = ['model_unavailable', 'blocked', 'hook_failed', 'loop'];

const chance = (share: number): boolean => Math.random() < share;
/** The first is the commonest. */
const oneOf = <Item>(items: Item[]): Item => items[Math.floor(Math.random() ** 2 * items.length)] as Item;

/** Log-normal: one in forty is over seven times the median. */
const around = (median: number): number =>
  Math.round(
    median * Math.exp(Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random())),
  );

function modelCall(model: string): Record<string, ReturnType<typeof callCounts>> {
  const [inputTokens, outputTokens] = [around(2_000), around(100)];
  const cost = (inputTokens * 0.3 + outputTokens * 2.5) / 1e6;
  return { [model]: callCounts({ inputTokens, outputTokens, cachedTokens: inputTokens >> 1, cost }) };
}

/** One turn, and what follows from it: its delivery, now and then a hand-off or feedback, and background calls. */
export function madeUpTurn(app: string, at: number): Measurement[] {
  const counts: Counts = {
    messages: 1,
    firstReply: duration(around(2_500)),
    models: { turn: modelCall(oneOf(MODELS)) },
    deliveries: { [oneOf(['read', 'delivered', 'sent', 'failed'])]: 1 },
    ...(chance(0.25) && { conversations: 1, ended: 1, resolved: Number(chance(0.8)) }),
    ...(chance(0.6) && {
      tools: { [oneOf(TOOLS)]: { calls: 1, errors: Number(chance(0.03)), totalMs: around(300) } },
    }),
    ...(chance(0.04) && { handoffs: 1, handoffWait: duration(around(240_000)) }),
    ...(chance(0.01) && { failures: { [oneOf(FAILURES)]: 1 } }),
    ...(chance(0.02) && { approvals: { requested: 1, [oneOf(['approved', 'refused', 'expired'])]: 1 } }),
    ...(chance(0.05) && { feedback: { [oneOf(['up', 'down'])]: 1 } }),
  };
  const turn = { id: randomUUID(), app, at, channel: oneOf(CHANNELS), counts };
  if (!counts.ended) return [turn];
  const models = { embedding: modelCall('gemini-embedding-2'), profile: modelCall(oneOf(MODELS)) };
  return [turn, { id: randomUUID(), app, at, counts: { models } }];
}
