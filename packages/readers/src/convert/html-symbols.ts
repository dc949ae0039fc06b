// Text for elements that say something without words: check boxes, icons and equations.
import {
  attributeOf,
  classesIn,
  type Element,
  elementsIn,
  hasAttribute,
  hasText,
  holds,
  plainText,
} from './dom.ts';
import { fraction, inSequence, matrix, root, withScripts } from './equations.ts';
import { checkBox } from './ticks.ts';

const TICK_CLASS = /(^|-)(check|checkmark|tick)(-|$)/;
const CROSS_CLASS = /(^|-)(times|xmark|cross)(-|$)|-x(-(circle|lg|square).*)?$/;

/** The text that replaces the element, if any. */
export function symbolText(element: Element, isInCell: boolean): string | undefined {
  if (element.tagName === 'math') return mathText(element);
  const text = boxText(element) ?? iconText(element, isInCell);
  return text && ` ${text} `;
}

function boxText(element: Element): string | undefined {
  const isBox = (attribute: string): boolean =>
    /^(checkbox|radio|switch)$/i.test(attributeOf(element, attribute) ?? '');
  if (element.tagName === 'input')
    return isBox('type') ? checkBox(hasAttribute(element, 'checked')) : undefined;
  if (!isBox('role')) return undefined;
  return `${checkBox(attributeOf(element, 'aria-checked') === 'true')} ${plainText(element)}`.trim();
}

/** Outside a table, an icon without `aria-label` is taken for decoration. */
function iconText(element: Element, isInCell: boolean): string | undefined {
  const isImage = attributeOf(element, 'role') === 'img';
  const isEmptyTag = (): boolean => !hasText(element) && !holds(element, /^(img|input)$/);
  const isIcon =
    element.tagName === 'svg' || ((isImage || /^(i|span)$/.test(element.tagName)) && isEmptyTag());
  if (!isIcon) return undefined;
  const label = attributeOf(element, 'aria-label')?.trim();
  if (label || !(isInCell || isImage)) return label;

  const title = elementsIn(element).find(({ tagName }) => tagName === 'title');
  const hasClass = (pattern: RegExp): boolean => classesIn(element).some((name) => pattern.test(name));
  const drawn = hasClass(TICK_CLASS) ? '✓' : hasClass(CROSS_CLASS) ? '✗' : undefined;
  return (title ? plainText(title) : attributeOf(element, 'title')) || drawn;
}

function mathText(element: Element): string {
  const children = elementsIn(element);
  if (element.tagName === 'mtable') return matrix(children.map((row) => elementsIn(row).map(mathText)));
  const parts = children.map(mathText);
  const [first = '', second = '', third = ''] = parts;
  switch (element.tagName) {
    case 'semantics':
      return first;
    case 'mfrac':
      return fraction(first, second);
    case 'msup':
    case 'mover':
      return withScripts(first, '', second);
    case 'msub':
    case 'munder':
    case 'msubsup':
    case 'munderover':
      return withScripts(first, second, third);
    case 'msqrt':
      return root(inSequence(parts), '');
    case 'mroot':
      return root(first, second);
    default:
      return parts.length > 0 ? inSequence(parts) : plainText(element);
  }
}
