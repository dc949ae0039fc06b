import { type ChangeObject, diffWordsWithSpace } from 'diff';

/** Texts that differ in more words than this count as replaced whole, since the time grows with its square. */
const MAX_EDITS = 1_000;

type Stretch = Pick<ChangeObject<string>, 'value' | 'added' | 'removed'>;

/** Both texts in one, as stretches that stay, were removed or were added. */
export function changedWords(before: string, after: string): Stretch[] {
  const words = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS });
  if (!words) return replaced(before, after);
  const stretches: Stretch[] = [];
  let gone = '';
  let come = '';
  for (const [at, { value, added, removed }] of words.entries()) {
    // The space between two changed words is part of the change, so that a phrase is marked as one.
    const isInChange = added || removed || (value === ' ' && at > 0 && at < words.length - 1);
    if (isInChange) [gone, come] = [added ? gone : gone + value, removed ? come : come + value];
    else {
      stretches.push(...replaced(gone, come), { value, added, removed });
      [gone, come] = ['', ''];
    }
  }
  return [...stretches, ...replaced(gone, come)];
}

const replaced = (gone: string, come: string): Stretch[] =>
  [
    { value: gone, removed: true, added: false },
    { value: come, removed: false, added: true },
  ].filter(({ value }) => value !== '');
