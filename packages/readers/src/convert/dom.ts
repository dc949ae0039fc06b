// Helpers for the tree that parse5 makes of a page.
import { type DefaultTreeAdapterTypes, defaultTreeAdapter } from 'parse5';

export type Node = DefaultTreeAdapterTypes.ChildNode;
export type Element = DefaultTreeAdapterTypes.Element;
export type Text = DefaultTreeAdapterTypes.TextNode;

export const textNode = (text: string): Text => defaultTreeAdapter.createTextNode(text);

export const childrenOf = (node: Node): Node[] => ('childNodes' in node ? node.childNodes : []);

export const elementsIn = (node: Node): Element[] => childrenOf(node).filter((child) => 'tagName' in child);

/** The outermost nodes with such a name. */
export const findAll = (nodes: Node[], names: RegExp): Node[] =>
  nodes.flatMap((node) => (names.test(node.nodeName) ? [node] : findAll(childrenOf(node), names)));

/** Calls `visit` with every element, in the page's order. */
export function eachElement(nodes: Node[], visit: (element: Element) => void): void {
  for (const node of nodes) {
    if (!('tagName' in node)) continue;
    visit(node);
    eachElement(node.childNodes, visit);
  }
}

export const holds = (node: Node, names: RegExp): boolean =>
  childrenOf(node).some((child) => names.test(child.nodeName) || holds(child, names));

export const hasText = (node: Node): boolean =>
  'value' in node ? /\S/.test(node.value) : childrenOf(node).some(hasText);

export const attributeOf = (node: Node, wanted: string): string | undefined =>
  'attrs' in node ? node.attrs.find(({ name }) => name === wanted)?.value : undefined;

export const hasAttribute = (node: Node, name: string): boolean => attributeOf(node, name) !== undefined;

export const classesIn = (node: Node): string[] => attributeOf(node, 'class')?.match(/\S+/g) ?? [];

export function plainText(node: Node): string {
  const spaced = (part: Node): string => {
    if ('value' in part) return part.value;
    const text = childrenOf(part).map(spaced).join('');
    return /^(br|p|div|li)$/.test(part.nodeName) ? ` ${text} ` : text;
  };
  return spaced(node).replace(/\s+/g, ' ').trim();
}
