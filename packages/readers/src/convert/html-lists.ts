// Writes each number of an ordered list into its item, so that it survives however the list is cut into blocks.
import {
  attributeOf,
  type Element,
  eachElement,
  elementsIn,
  hasAttribute,
  hasText,
  type Node,
  textNode,
} from './dom.ts';
import type { Styles } from './html-styles.ts';
import { numeral } from './numerals.ts';

/** The attribute of an item that needs no bullet. */
export const NUMBERED = 'data-numbered';
/** The `type` of a list whose items already hold their numbers. */
export const ALREADY_NUMBERED = 'written';

const CSS_TYPES: Record<string, string> = {
  decimal: '1',
  'lower-alpha': 'a',
  'lower-latin': 'a',
  'upper-alpha': 'A',
  'upper-latin': 'A',
  'lower-roman': 'i',
  'upper-roman': 'I',
};

export function numberLists(page: Node[], styles: Styles): void {
  eachElement(page, (list) => {
    if (list.tagName !== 'ol') return;
    const style = styles.of(list);
    const type =
      CSS_TYPES[style['list-style-type'] ?? style['list-style'] ?? ''] ?? attributeOf(list, 'type');
    const items = itemsIn(list);
    const step = hasAttribute(list, 'reversed') ? -1 : 1;
    let number = (integerIn(list, 'start') ?? (step < 0 ? items.length : 1)) - step;
    for (const item of items) {
      number = integerIn(item, 'value') ?? number + step;
      item.attrs.push({ name: NUMBERED, value: '' });
      if (type !== ALREADY_NUMBERED && hasText(item))
        prepend(item, `${numeral(number, attributeOf(item, 'type') ?? type ?? '1')}. `);
    }
  });
}

const itemsIn = (parent: Element): Element[] =>
  elementsIn(parent).flatMap((child) => {
    if (child.tagName === 'li') return [child];
    return /^[ou]l$/.test(child.tagName) ? [] : itemsIn(child);
  });

function integerIn(element: Element, attribute: string): number | undefined {
  const digits = /^\s*-?\d{1,9}/.exec(attributeOf(element, attribute) ?? '');
  return digits ? Number(digits[0]) : undefined;
}

/** An item that opens with a paragraph or a heading has its number there. */
function prepend(element: Element, label: string): void {
  const first = element.childNodes.find(hasText);
  if (first && 'tagName' in first && /^(p|div|h[1-6])$/.test(first.tagName)) prepend(first, label);
  else element.childNodes.unshift(textNode(label));
}
