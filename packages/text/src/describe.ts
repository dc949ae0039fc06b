/** A JSON value as lines that a person can read and an index can split: one line for each record. */
export function describe(value: unknown): string {
  return toLines(value, '').join('\n');
}

function toLines(value: unknown, name: string): string[] {
  if (isFlat(value)) return flatText(value) === '' ? [] : [labelled(name, flatText(value))];
  if (Array.isArray(value)) return value.flatMap((item) => toLines(item, ''));

  const fields = Object.entries(value as object);
  const record = fields
    .filter(([, field]) => isFlat(field))
    .flatMap(([key, field]) => toLines(field, key))
    .join(', ');
  const nested = fields.filter(([, field]) => !isFlat(field)).flatMap(([key, field]) => toLines(field, key));
  return record === '' ? nested : [labelled(name, record), ...nested];
}

const isScalar = (value: unknown): boolean => typeof value !== 'object' || value === null;
const isFlat = (value: unknown): boolean => (Array.isArray(value) ? value.every(isScalar) : isScalar(value));
const flatText = (value: unknown): string => (Array.isArray(value) ? value.join(', ') : String(value ?? ''));
const labelled = (name: string, text: string): string => (name ? `${name}: ${text}` : text);
