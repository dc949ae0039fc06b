// Says where a report differs from the checker's own counts, or from an earlier report.
import type { OwnCounts } from './own-counts.ts';

/** The figures that must be 0 unless the checker has counted some. */
const JUDGED =
  /^(messages|conversations|ended|resolved|handoffs|failed|cost|outputTokens|handoffWait\.count|tools\..*\.(calls|errors)|(failures|approvals|deliveries|feedback)\..*)$/;

/** Far less than one token costs. A cost is a sum of fractions, whose last digits depend on the order of adding. */
const ROUNDING = 1e-10;

/** Each value, by its path. */
function flatten(value: unknown, path: string[] = []): [string, unknown][] {
  if (typeof value !== 'object' || value === null) return [[path.join('.'), value]];
  return Object.entries(value).flatMap(([name, inner]) => flatten(inner, [...path, name]));
}

export function compareCounts(own: OwnCounts, report: object): string[] {
  const shown = new Map(flatten(report));
  const paths = new Set([...Object.keys(own), ...[...shown.keys()].filter((path) => JUDGED.test(path))]);
  return [...paths].flatMap((path) => {
    const [bounds, value] = [[own[path] ?? 0].flat(), Number(shown.get(path) ?? 0)];
    const isRight = value >= Math.min(...bounds) - ROUNDING && value <= Math.max(...bounds) + ROUNDING;
    return isRight ? [] : `${path} is ${value}, and not ${bounds.join(' to ')}`;
  });
}

export function compareReports(first: object, again: object): string[] {
  const [before, after] = [new Map(flatten(first)), new Map(flatten(again))];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => `${path} is ${after.get(path)}, and was ${before.get(path)}`);
}
