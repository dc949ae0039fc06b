// Counts as a row stores them. A histogram is an array from bucket 0, since arrays are added several times faster than
// objects with numbers for keys, and a year's report adds thousands.
import { addCounts, type Counts } from '@recado/contracts';

const HISTOGRAMS = ['firstReply', 'handoffWait'] as const;
type Histogram = (typeof HISTOGRAMS)[number];

export type Packed = { others?: Omit<Counts, Histogram> } & { [Name in Histogram]?: number[] };

export function pack({ firstReply, handoffWait, ...others }: Counts): Packed {
  return { others, firstReply: toArray(firstReply), handoffWait: toArray(handoffWait) };
}

export function unpack({ others, firstReply, handoffWait }: Packed): Counts {
  return { ...others, firstReply: toBuckets(firstReply), handoffWait: toBuckets(handoffWait) };
}

/** Changes `total`, and returns it. */
export function addPacked(total: Packed, more: Packed): Packed {
  total.others = addCounts(total.others ?? {}, more.others ?? {});
  for (const name of HISTOGRAMS) {
    const into = total[name] ?? [];
    const from = more[name] ?? [];
    for (let bucket = 0; bucket < from.length; bucket++)
      into[bucket] = (into[bucket] ?? 0) + (from[bucket] ?? 0);
    total[name] = into;
  }
  return total;
}

const toArray = (buckets: Record<string, number> = {}): number[] =>
  Array.from(
    { length: Math.max(-1, ...Object.keys(buckets).map(Number)) + 1 },
    (_, bucket) => buckets[bucket] ?? 0,
  );

function toBuckets(counts: number[] = []): Record<string, number> {
  const buckets: Record<string, number> = {};
  counts.forEach((count, bucket) => {
    if (count !== 0) buckets[bucket] = count;
  });
  return buckets;
}
