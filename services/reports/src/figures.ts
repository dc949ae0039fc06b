// Turns counts into the figures of a report.
import {
  addCounts,
  type Counts,
  type Figures,
  type ModelCounts,
  type ModelFigures,
  percentile,
  roundedCost,
} from '@recado/contracts';

export function toFigures(counts: Counts): Figures {
  const { conversations = 0, ended = 0, resolved = 0, messages = 0, handoffs = 0 } = counts;
  const { failures = {}, tools = {}, models: byPurpose = {} } = counts;
  const { requested = 0, approved = 0, refused = 0, expired = 0 } = counts.approvals ?? {};
  const byModel = sum(Object.values(byPurpose));
  const { calls: _calls, ...spending } = modelFigures(sum(Object.values(byModel)));
  return {
    conversations,
    ended,
    resolved,
    messages,
    handoffs,
    failed: total(failures),
    ...spending,
    firstReply: durations(counts.firstReply),
    handoffWait: durations(counts.handoffWait),
    failures,
    tools: mapValues(tools, ({ calls = 0, errors = 0, totalMs = 0 }) => ({
      calls,
      errors,
      averageMs: Math.round(totalMs / calls),
    })),
    approvals: { requested, approved, refused, expired },
    deliveries: deliveryFigures(counts.deliveries),
    feedback: { up: atLeastZero(counts.feedback?.up), down: atLeastZero(counts.feedback?.down) },
    models: mapValues(byModel, modelFigures),
    purposes: mapValues(byPurpose, (models) => modelFigures(sum(Object.values(models)))),
  };
}

export const costIn = ({ models = {} }: Counts): number =>
  sum(Object.values(models).flatMap((ofPurpose) => Object.values(ofPurpose))).cost ?? 0;

export const sum = <Tree extends object>(trees: Tree[]): Tree =>
  trees.reduce((all, tree) => addCounts(all, tree), {} as Tree);

export const mapValues = <From, To>(
  record: Record<string, From>,
  convert: (value: From) => To,
): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));

const total = (counts: Record<string, number>): number => Object.values(counts).reduce((a, b) => a + b, 0);

/** After a rebuild, a change may take back a count that is older than the replay. */
const atLeastZero = (count = 0): number => Math.max(0, count);

const durations = (histogram: Record<string, number> = {}): Figures['firstReply'] => ({
  count: total(histogram),
  p50Ms: percentile(histogram, 0.5),
  p95Ms: percentile(histogram, 0.95),
});

function modelFigures(counts: ModelCounts): ModelFigures {
  const {
    calls = 0,
    inputTokens = 0,
    outputTokens = 0,
    cachedTokens = 0,
    cost = 0,
    unpricedCalls = 0,
  } = counts;
  return { calls, inputTokens, outputTokens, cachedTokens, cost: roundedCost(cost), unpricedCalls };
}

function deliveryFigures(byStatus: Counts['deliveries'] = {}): Figures['deliveries'] {
  const {
    sent = 0,
    delivered = 0,
    read = 0,
    failed = 0,
    expired = 0,
    suppressed = 0,
  } = mapValues(byStatus, atLeastZero);
  return { sent: sent + delivered + read, delivered: delivered + read, read, failed, expired, suppressed };
}
