const MAX_FORMATS = 1_000;
const formats = new Map<string, Intl.DateTimeFormat>();

/** Throws if there is no such zone. */
function formatIn(timeZone: string): Intl.DateTimeFormat {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-GB', {
      timeZone,
      weekday: 'long',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
      timeZoneName: 'longOffset',
    });
  if (formats.size < MAX_FORMATS) formats.set(timeZone, format);
  return format;
}

export function isTimeZone(name: unknown): name is string {
  try {
    return typeof name === 'string' && Boolean(formatIn(name));
  } catch {
    return false;
  }
}

/** As in `Friday 2026-05-01 09:30 -03:00 (America/Sao_Paulo)`, from which a model can write an ISO time. */
export function spellTime(ms: number, timeZone: string): string {
  const { weekday, year, month, day, hour, minute, timeZoneName } = Object.fromEntries(
    formatIn(timeZone)
      .formatToParts(ms)
      .map(({ type, value }) => [type, value]),
  );
  const offset = timeZoneName?.slice('GMT'.length) || '+00:00';
  return `${weekday} ${year}-${month}-${day} ${hour}:${minute} ${offset} (${timeZone})`;
}
