import { priceOf } from '@recado/contracts';
import { offlineModel } from '@recado/models';
import type { AppConfig } from '@recado/sdk';

/** A budget would never be reached by the calls of a model that has no price. */
export function requirePrices(
  { budget, prices }: Pick<AppConfig, 'budget' | 'prices'>,
  models: ({ name: string } | undefined)[],
): void {
  const paid = models.flatMap((model) => (model && model !== offlineModel ? model.name : []));
  const unpriced = [...new Set(paid)].filter((name) => !priceOf(prices, name)).map((name) => `"${name}"`);
  if (budget && unpriced.length > 0)
    throw new Error(
      `budget: there is no price for ${unpriced.join(' or ')}. Add it to the app's prices, as in ${unpriced[0]}: { input: 0.3, output: 2.5 }.`,
    );
}
