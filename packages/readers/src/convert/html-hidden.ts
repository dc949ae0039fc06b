// Which elements a visitor never sees. A closed accordion or tab is not one of them, since a click opens it.
import {
  attributeOf,
  classesIn,
  type Element,
  eachElement,
  elementsIn,
  hasAttribute,
  holds,
  type Node,
} from './dom.ts';
import { hides, type Styles } from './html-styles.ts';

/** Scripts show a page that is hidden while it loads, and draw their own box in place of a hidden check box. */
const ALWAYS_KEPT = /^(html|body|main|input)$/;
const NAMES_A_PANEL = /^(aria-controls|popovertarget|data-(bs-)?target)$/;
const PANEL_CLASS =
  /^(?:.*[-_])?(accordion|collapse|collapsible|tab-?(pane|panel|content)|answer)(?:[-_].*)?$/i;

export function findHidden(page: Node[], styles: Styles): Set<Node> {
  const controlled = controlledIds(page);
  const hidden = new Set<Node>();
  eachElement(page, (parent) => {
    const children = elementsIn(parent);
    for (const [place, element] of children.entries()) {
      if (!hasAttribute(element, 'hidden') && !hides(styles.of(element))) continue;
      const canBeShown =
        ALWAYS_KEPT.test(element.tagName) ||
        styles.mayShow(element) ||
        controlled.has(attributeOf(element, 'id') ?? '') ||
        isPanel(element) ||
        isToggle(children[place - 1]);
      if (!canBeShown) hidden.add(element);
    }
  });
  return hidden;
}

/** The ids that a button or a link on the page points to. */
function controlledIds(page: Node[]): Set<string> {
  const ids = new Set<string>();
  eachElement(page, ({ attrs }) => {
    for (const { name, value } of attrs)
      if (NAMES_A_PANEL.test(name) || (name === 'href' && value.startsWith('#')))
        for (const [id] of value.matchAll(/[^\s#,]+/g)) ids.add(id);
  });
  return ids;
}

const isPanel = (element: Element): boolean =>
  attributeOf(element, 'hidden') === 'until-found' ||
  attributeOf(element, 'role') === 'tabpanel' ||
  classesIn(element).some((name) => PANEL_CLASS.test(name));

/** Whether a click on the element may open the one after it. One that names its panel opens only that. */
function isToggle(element: Element | undefined): boolean {
  if (!element || element.attrs.some(({ name }) => NAMES_A_PANEL.test(name))) return false;
  return (
    /^(summary|button|dt)$/.test(element.tagName) ||
    hasAttribute(element, 'aria-expanded') ||
    hasAttribute(element, 'onclick') ||
    (/^h[1-6]$/.test(element.tagName) && holds(element, /^button$/))
  );
}
