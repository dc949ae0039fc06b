import { z } from 'zod';

const UNIT_MS: Record<string, number> = { s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const IsoTime = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

/** Reads an ISO 8601 time, or a duration before `now`. A time without a zone is local, and a date alone is UTC. */
export function timeOf(text: string, now: number): string {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([smhd])$/.exec(text) ?? [];
  if (amount) return new Date(Math.max(0, now - Number(amount) * (UNIT_MS[unit] ?? 0))).toISOString();
  if (IsoTime.safeParse(text).success) return new Date(text).toISOString();
  throw new Error(`"${text}" is neither a time such as 2026-03-01T09:00:00Z nor a duration such as 2h.`);
}
