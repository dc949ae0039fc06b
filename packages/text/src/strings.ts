/** Text that every database, model and channel accepts: well formed, and free of NUL. */
export function clean(text: string): string {
  return text.toWellFormed().replaceAll('\0', ' ');
}

/** At most `length` UTF-16 units of the text, never ending inside a surrogate pair. */
export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}

/** True when a reader would see nothing. */
export function isBlank(text: string): boolean {
  return !/[^\s\p{Cc}\p{Cf}]/u.test(text);
}

const MAX_ERROR_CHARS = 2_000;

/** What anything thrown has to say, in a form that is safe to store. */
export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  const message = (error as { message?: unknown } | null)?.message ?? error;
  const text = typeof message === 'object' && message !== null ? 'An object was thrown' : String(message);
  return clean(cut(text, MAX_ERROR_CHARS)) || 'Unknown error';
}
