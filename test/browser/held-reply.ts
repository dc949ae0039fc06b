/** A reply of which the model sends the first half, and the rest on `release`. */
export function heldReply(text) {
  let release: () => void;
  const heldUntil = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { reply: { parts: [{ text }], heldUntil }, release };
}
