// What Gemini's models accept, whichever SDK calls them.
import type { Thinking } from '../chat.ts';

export const GEMINI_READS =
  /^(image\/(png|jpeg|webp|heic|heif)|audio\/.+|video\/.+|application\/pdf|text\/plain)$/;

const BUDGETS: Record<Thinking, number> = { none: 0, low: 1_024, medium: 8_192, high: 24_576 };
const LEAST_PRO_BUDGET = 128;

export const isGemini3OrLater = (model: string): boolean => /gemini-(?![12]\.)/.test(model);

/** A model that cannot stop thinking is asked for the least that it takes. */
export function thinkingConfigFor(
  model: string,
  thinking: Thinking | undefined,
): { thinkingLevel: string } | { thinkingBudget: number } | undefined {
  if (!thinking) return undefined;
  if (isGemini3OrLater(model)) {
    const least = /flash-lite|gemini-3(\.[0-6])?-flash/.test(model) ? 'minimal' : 'low';
    return { thinkingLevel: thinking === 'none' ? least : thinking };
  }
  if (!model.includes('gemini-2.5')) return undefined;
  return { thinkingBudget: Math.max(BUDGETS[thinking], model.includes('-pro') ? LEAST_PRO_BUDGET : 0) };
}
