import { useLayoutEffect, useRef } from 'preact/hooks';

const NEAR_END_PX = 80;

/** Keeps a reader who is at the end of the page there, when a change of `content` makes it longer. */
export function useFollowEnd(content: unknown, isWanted: boolean): void {
  const wasAtEnd = useRef(false);
  const page = document.documentElement;
  // Measured while rendering, before the page has grown.
  wasAtEnd.current = isWanted && scrollY > 0 && page.scrollHeight - scrollY - innerHeight < NEAR_END_PX;
  useLayoutEffect(() => void (wasAtEnd.current && scrollTo(0, page.scrollHeight)), [content]);
}
