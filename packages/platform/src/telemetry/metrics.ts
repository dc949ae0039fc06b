import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Stop } from '../lifecycle.ts';

const registry = new Registry();
const readings = new Set<{ gauges: Gauge[]; read(): Promise<void> }>();

const SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

const named = <Label extends string>(
  name: string,
  help: string,
  labelNames: Label[],
): { name: string; help: string; labelNames: Label[]; registers: Registry[] } => ({
  name: `recado_${name}`,
  help,
  labelNames,
  registers: [registry],
});

export const counter = <Label extends string>(
  name: string,
  help: string,
  ...labels: Label[]
): Counter<Label> => new Counter(named(name, help, labels));

export const gauge = <Label extends string>(name: string, help: string, ...labels: Label[]): Gauge<Label> =>
  new Gauge(named(name, help, labels));

export const histogram = <Label extends string>(
  name: string,
  help: string,
  ...labels: Label[]
): Histogram<Label> => new Histogram({ ...named(name, help, labels), buckets: SECONDS });

/** `read` sets these gauges for each scrape. If it fails they are left out, and never shown stale. */
export function readOnScrape(gauges: Gauge[], read: () => Promise<void>): Stop {
  const reading = { gauges, read };
  readings.add(reading);
  return () => readings.delete(reading);
}

const residentMemory = gauge('process_resident_memory_bytes', 'Resident memory of this process');
readOnScrape([residentMemory], async () => residentMemory.set(process.memoryUsage.rss()));

let scraping: Promise<string> | undefined;

/** Scrapes that overlap share one reading, so that neither clears the other's gauges. */
export function scrape(): Promise<string> {
  scraping ??= (async (): Promise<string> => {
    for (const { gauges } of readings) for (const stale of gauges) stale.reset();
    await Promise.allSettled([...readings].map(({ read }) => read()));
    return registry.metrics();
  })().finally(() => {
    scraping = undefined;
  });
  return scraping;
}

export const SCRAPE_CONTENT_TYPE: string = registry.contentType;
