import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, type Reply, type Script, say } from '@recado/testing';
import { IN_FLIGHT_MS } from './check-deliveries.ts';
import { pick, randomFrom } from './random.ts';

/** The steps of a turn, each a list of calls. */
const PLANS = [[], [['lookup']], [['charge']], [['charge', 'lookup']], [['lookup'], ['charge']]];
const GUESTS_PLANS = [[], [['charge']], [['refund']], [['book', 'lookup']], [['remind'], ['refund']]];
/** Long enough that words which are withdrawn at its start cannot pass for in flight at its end. */
export const SLOW_TURN_MS = 2 * IN_FLIGHT_MS;

const answerTo = (message: string): Reply => say(`${message} answered ${randomUUID()}`);

/**
 * Follows a plan that depends only on the message. No two answers are alike, so a message that is answered
 * twice shows. `inTurn` holds the messages that the model has seen and not yet answered, and `answered` the others.
 */
export function scriptedModel(
  seed: number,
  inTurn = new Set<string>(),
  answered = new Set<string>(),
): Script {
  return async ({ message, results }) => {
    const [, badTool] = /^bad:(\w+)/.exec(message) ?? [];
    if (badTool) return results.length > 0 ? answerTo(message) : call(badTool, { message });
    const [, order] = /^(lookup|explode|handoff|blocked): /.exec(message) ?? [];
    if (order === 'blocked') return { blockReason: 'SAFETY' };
    if (order && results.length === 0) return call(order, order === 'handoff' ? {} : { message });
    inTurn.add(message);
    // A message that is merged into a burst gets no answer of its own, so it is removed after a second.
    if (message.startsWith('g')) setTimeout(() => inTurn.delete(message), 1_000);
    const random = randomFrom(seed, message);
    // A message with a space is a reminder, the end of a wait or a visitor's, and calls no tool.
    const plan = message.includes(' ') ? [] : pick(message.startsWith('g') ? GUESTS_PLANS : PLANS, random);
    await sleep(message.startsWith('slow ') ? SLOW_TURN_MS : 20 + random() * 400);

    const step = plan.find((_, index) => plan.slice(0, index).flat().length === results.length);
    if (step) return { parts: step.map((name) => ({ functionCall: { name, args: { message } } })) };
    inTurn.delete(message);
    answered.add(message);
    return answerTo(message);
  };
}
