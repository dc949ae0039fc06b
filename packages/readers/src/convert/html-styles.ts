// The little CSS that changes what a page says: a `style` attribute, and the page's own rules for one class or id.
import { attributeOf, classesIn, type Element, findAll, type Node, plainText } from './dom.ts';

export type Style = Record<string, string>;

export interface Styles {
  of(element: Element): Style;
  /** Whether some rule shows an element of this class or id, as `.open .answer` or a media query may. */
  mayShow(element: Element): boolean;
}

interface Rule {
  selectors: string[];
  style: Style;
  /** It is inside another rule, such as `@media`. */
  isConditional: boolean;
}

const DECLARATION = /(?:^|;)\s*(display|visibility|vertical-align|top|list-style(?:-type)?)\s*:\s*([\w.-]+)/g;
const LAST_NAME = /([.#][\w-]+)(?![^\s>+~]{0,200}[\s>+~])/g;

export const hides = ({ display, visibility }: Style): boolean =>
  display === 'none' || visibility === 'hidden' || visibility === 'collapse';

export function readStyles(page: Node[]): Styles {
  const bySelector = new Map<string, Style>();
  const shown = new Set<string>();
  const rules = findAll(page, /^style$/).flatMap((sheet) =>
    parseRules(plainText(sheet), !/^(all|screen|)$/i.test(attributeOf(sheet, 'media') ?? '')),
  );
  for (const { selectors, style, isConditional } of rules) {
    for (const selector of selectors) {
      if (!isConditional) bySelector.set(selector, { ...bySelector.get(selector), ...style });
      if ((style.display || style.visibility) && !hides(style))
        for (const [name] of selector.matchAll(LAST_NAME)) shown.add(name);
    }
  }
  return {
    of: (element) =>
      Object.assign(
        {},
        ...namesOf(element).flatMap((name) => [bySelector.get(name), bySelector.get(element.tagName + name)]),
        parseStyle(attributeOf(element, 'style') ?? ''),
      ),
    mayShow: (element) =>
      !hides(parseStyle(attributeOf(element, 'style') ?? '')) &&
      namesOf(element).some((name) => shown.has(name)),
  };
}

function namesOf(element: Element): string[] {
  const id = attributeOf(element, 'id');
  return [...classesIn(element).map((name) => `.${name}`), ...(id ? [`#${id}`] : [])];
}

const parseStyle = (declarations: string): Style =>
  Object.fromEntries(
    [...declarations.toLowerCase().matchAll(DECLARATION)].map(([, name, value]) => [name, value]),
  );

function parseRules(css: string, isConditional: boolean): Rule[] {
  const rules: Rule[] = [];
  const open: string[] = [];
  const bare = css.replace(/\/\*.*?(\*\/|$)|<!--|-->/g, '');
  for (const [, text = '', brace] of bare.matchAll(/([^{}]*)([{}]|$)/g)) {
    if (brace === '{') open.push(text.slice(text.lastIndexOf(';') + 1));
    else if (brace === '}') {
      const selectors = (open.pop() ?? '').split(',').map((selector) => selector.trim());
      rules.push({ selectors, style: parseStyle(text), isConditional: isConditional || open.length > 0 });
    }
  }
  return rules;
}
