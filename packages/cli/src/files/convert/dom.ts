// Parses HTML as a browser does, including tags that are left open.
import { type DefaultTreeAdapterTypes, parse } from 'parse5';

export type Node = DefaultTreeAdapterTypes.ChildNode;

const UNSEEN = /^(#comment|#documentType|head|script|noscript|style|template|nav|svg|iframe|noembed)$/;

export function parsePage(html: string): { title: string; nodes: Node[] } {
  const { childNodes } = parse(html);
  const title = findAll(findAll(childNodes, /^head$/), /^title$/)
    .map(plainText)
    .join(' ');
  return { title, nodes: seen(childNodes) };
}

function seen(nodes: Node[]): Node[] {
  const kept = nodes.filter(({ nodeName }) => !UNSEEN.test(nodeName));
  for (const node of kept) {
    if ('value' in node) node.value = node.value.replace(/\s+/g, ' ');
    else if ('childNodes' in node && node.nodeName !== 'pre') node.childNodes = seen(node.childNodes);
  }
  return kept;
}

export const childrenOf = (node: Node): Node[] => ('childNodes' in node ? node.childNodes : []);

/** The outermost nodes with such a name. */
export const findAll = (nodes: Node[], names: RegExp): Node[] =>
  nodes.flatMap((node) => (names.test(node.nodeName) ? [node] : findAll(childrenOf(node), names)));

export const holds = (node: Node, names: RegExp): boolean =>
  childrenOf(node).some((child) => names.test(child.nodeName) || holds(child, names));

export const attributeOf = (node: Node, wanted: string): string | undefined =>
  'attrs' in node ? node.attrs.find(({ name }) => name === wanted)?.value : undefined;

export function plainText(node: Node): string {
  const spaced = (part: Node): string => {
    if ('value' in part) return part.value;
    const text = childrenOf(part).map(spaced).join('');
    return /^(br|p|div|li)$/.test(part.nodeName) ? ` ${text} ` : text;
  };
  return spaced(node).replace(/\s+/g, ' ').trim();
}
