import { useReducer } from 'preact/hooks';

/** A count, and the function that raises it, which draws the component again. As a view's `version`, it reloads the view. */
export function useCounter(): [count: number, raise: () => void] {
  return useReducer<number, void>((count) => count + 1, 0);
}
