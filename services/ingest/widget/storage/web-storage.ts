// Small values in Web Storage. Where that is blocked or full, a read finds nothing and a write is dropped.

type Area = 'localStorage' | 'sessionStorage';

export function readStored<Value>(area: Area, key: string): Value | undefined {
  try {
    return JSON.parse(window[area].getItem(key) ?? '');
  } catch {
    return undefined;
  }
}

export function writeStored(area: Area, key: string, value: unknown): void {
  try {
    window[area].setItem(key, JSON.stringify(value));
  } catch {}
}
