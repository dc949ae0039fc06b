import { useLayoutEffect, useRef } from 'preact/hooks';

const NEAR_END_PX = 80;

/** Scrolls to the end of the page once it `isReady`, and follows new content while the reader stays at the end. */
export function useFollowEnd(isReady: boolean): void {
  const page = document.documentElement;
  const wasReady = useRef(false);
  // Measured while rendering, before the page has grown.
  const wasAtEnd = page.scrollHeight - scrollY - innerHeight < NEAR_END_PX;
  const height = page.scrollHeight;
  useLayoutEffect(() => {
    const opens = isReady && !wasReady.current;
    wasReady.current ||= isReady;
    if (opens || (isReady && wasAtEnd && page.scrollHeight > height)) scrollTo(0, page.scrollHeight);
    // Move the keyboard focus to the end too, unless it is already on something in the page.
    if (opens && scrollY > 0 && !document.activeElement?.matches('input, textarea, main a'))
      [...document.querySelectorAll('article')].at(-1)?.focus({ preventScroll: true });
  });
}
