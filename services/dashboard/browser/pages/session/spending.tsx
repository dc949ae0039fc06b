import type { Spending } from '@recado/contracts';
import type { VNode } from 'preact';
import { counted, money, number, percent } from '../../lib/format.ts';
import { Figure } from '../../parts/figure.tsx';

export function SpendingFigures(spending: Spending): VNode {
  const { messages, inputTokens, outputTokens, cachedTokens, cost, unpriced, liked, disliked } = spending;
  const floor = cost > 0 ? `≥ ${money(cost)}` : 'Unknown';
  return (
    <dl class="figures compact">
      <Figure label="Cost" value={unpriced > 0 ? floor : money(cost)}>
        {unpriced > 0
          ? `no price for ${counted(unpriced, 'message')}`
          : `for ${counted(messages, 'message')}`}
      </Figure>
      <Figure label="Tokens" value={number(inputTokens + outputTokens)}>
        {number(inputTokens)} in, {number(outputTokens)} out
      </Figure>
      <Figure label="Cached" value={percent(cachedTokens, inputTokens)}>
        of the input
      </Figure>
      <Figure
        label="Feedback"
        value={liked + disliked > 0 ? `${percent(liked, liked + disliked)} liked` : 'None'}
      >
        {number(liked)} up, {number(disliked)} down
      </Figure>
    </dl>
  );
}
