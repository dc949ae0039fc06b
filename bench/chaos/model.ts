import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, type Script, say } from '@recado/testing';
import { pick, randomFrom } from './random.ts';

/** The steps of a turn, each a list of calls. */
const PLANS = [[], [['lookup']], [['charge']], [['charge', 'lookup']], [['lookup'], ['charge']]];
const GUESTS_PLANS = [[], [['charge']], [['refund']], [['book', 'lookup']], [['remind'], ['refund']]];

/**
 * Follows a plan that depends only on the message. No two answers are alike, so a message that is answered
 * twice shows. `inTurn` holds the messages that the model has seen and not yet answered.
 */
export function scriptedModel(seed: number, inTurn: Set<string>): Script {
  return async ({ message, results }) => {
    const [, badTool] = /^bad:(\w+)/.exec(message) ?? [];
    if (badTool) return results.length > 0 ? say('Over.') : call(badTool, { message });
    inTurn.add(message);
    // One that others have joined in a burst is never answered by name.
    if (message.startsWith('g')) setTimeout(() => inTurn.delete(message), 1_000);
    const random = randomFrom(seed, message);
    // What is not one word is a reminder, or the end of a wait.
    const plan = message.includes(' ') ? [] : pick(message.startsWith('g') ? GUESTS_PLANS : PLANS, random);
    await sleep(20 + random() * 400);

    const step = plan.find((_, index) => plan.slice(0, index).flat().length === results.length);
    if (step) return { parts: step.map((name) => ({ functionCall: { name, args: { message } } })) };
    inTurn.delete(message);
    return say(`${message} answered ${randomUUID()}`);
  };
}
