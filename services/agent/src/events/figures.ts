// Names the figures of a report that a measurement adds to.
import type { AgentFigure, Counts } from '@recado/contracts';

/** Such as `tools` for any tool, and `tools:refund` for one. */
export const figureLabel = (figure: AgentFigure, name?: string): string =>
  name ? `${figure}:${name}` : figure;

export function figuresIn(counts: Counts): string[] {
  const whole = (
    ['conversations', 'ended', 'resolved', 'messages', 'handoffs', 'handoffWait', 'firstReply'] as const
  ).filter((figure) => counts[figure]);
  return [
    ...whole,
    ...byName('failures', counts.failures, (count) => count),
    ...byName('approvals', counts.approvals, (count) => count),
    ...byName('tools', counts.tools, ({ calls }) => calls),
    ...byName('toolErrors', counts.tools, ({ errors }) => errors),
    ...byName('models', counts.models?.turn, ({ calls, cost }) => calls || cost),
    ...byName('unpriced', counts.models?.turn, ({ unpricedCalls }) => unpricedCalls),
  ];
}

function byName<Row>(
  figure: AgentFigure,
  rows: Record<string, Row> = {},
  count: (row: Row) => number | undefined,
): string[] {
  const names = Object.entries(rows).flatMap(([name, row]) => (count(row) ? figureLabel(figure, name) : []));
  return names.length > 0 ? [figure, ...names] : [];
}
