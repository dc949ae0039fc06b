import { useState } from 'preact/hooks';

const STORED = 'recado.operator';

export interface OperatorName {
  typed: string;
  /** The trimmed name, or undefined if it is blank. */
  value?: string;
  set(typed: string): void;
}

/** Operators share one key, so each says who they are, and the browser remembers it. */
export function useOperatorName(): OperatorName {
  const [typed, setTyped] = useState(() => localStorage.getItem(STORED) ?? '');
  function set(name: string): void {
    localStorage.setItem(STORED, name);
    setTyped(name);
  }
  return { typed, value: typed.trim() || undefined, set };
}
