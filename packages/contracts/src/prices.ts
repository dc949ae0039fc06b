// What model calls cost, by an app's own prices.
import { z } from 'zod';
import { roundedCost, Usage, usageOf } from './outcome.ts';

/** Of a million tokens, or of a minute for a transcriber that counts no tokens. */
interface Price {
  input: number;
  cachedInput?: number;
  output: number;
  audioMinute?: number;
}

/** The settings of an app that bear on its costs. */
export interface Billing {
  prices?: Record<string, Price>;
  budget?: { monthly: number };
  timeZone?: string;
}

/** What a provider says that one call used. */
export const CallUsage = z.union([Usage, z.object({ audioSeconds: z.number().nonnegative() })]);
export type CallUsage = z.infer<typeof CallUsage>;

/** Is told of each call that a provider has answered. A provider need not say what it used. */
export type OnUsage = (usage: CallUsage | undefined) => unknown;

const FREE: Price = { input: 0, output: 0, audioMinute: 0 };

/** Such a model runs on Recado's own machine. It costs nothing, and no budget stops it. */
export const isLocal = (model: string): boolean => model.startsWith('local/');

export const priceOf = (prices: Billing['prices'] = {}, model: string): Price | undefined =>
  prices[model] ?? (isLocal(model) ? FREE : undefined);

export function priced(usage: CallUsage | undefined, price: Price | undefined): Usage | undefined {
  if (!usage) return price === FREE ? { ...usageOf(), cost: 0 } : undefined;
  if ('audioSeconds' in usage) {
    const perMinute = price?.audioMinute;
    return perMinute === undefined ? usageOf() : withCost(usageOf(), (usage.audioSeconds / 60) * perMinute);
  }
  if (!price) return usage;
  const { inputTokens, outputTokens, cachedTokens = 0 } = usage;
  const { input, cachedInput = input, output } = price;
  const cost = (inputTokens - cachedTokens) * input + cachedTokens * cachedInput + outputTokens * output;
  return withCost(usage, cost / 1e6);
}

const withCost = (usage: Usage, cost: number): Usage => ({ ...usage, cost: roundedCost(cost) });

/** Why no model was called. It is also the `reason` of the hand-off that follows. */
export const BUDGET_SPENT = "The app's budget for this month is spent.";
