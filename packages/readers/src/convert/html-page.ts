// Parses HTML as a browser does, and reduces it to what a visitor reads.
import { parse } from 'parse5';
import {
  attributeOf,
  classesIn,
  type Element,
  findAll,
  hasText,
  type Node,
  plainText,
  type Text,
  textNode,
} from './dom.ts';
import { findHidden } from './html-hidden.ts';
import { numberLists } from './html-lists.ts';
import { readStyles, type Styles } from './html-styles.ts';
import { symbolText } from './html-symbols.ts';
import { markScripts, type Piece, type Script } from './scripts.ts';

interface Page {
  title: string;
  nodes: Node[];
  /** How many hidden elements with text were left out. */
  hiddenCount: number;
}

const UNSEEN =
  /^(#comment|#documentType|head|script|noscript|style|template|nav|iframe|noembed|noframes|datalist)$/;
const ENDS_LINE = /^(br|p|div|li|d[dt]|t[dh]|h[1-6])$/;
const CENTS_CLASS = /cents|decimal|fraction|sup/i;
/** By tag name or by `vertical-align`. */
const SCRIPTS = new Map<string | undefined, Script>([
  ['sup', 'superscript'],
  ['super', 'superscript'],
  ['sub', 'subscript'],
]);

export function parsePage(html: string): Page {
  const { childNodes } = parse(html);
  const title = findAll(findAll(childNodes, /^head$/), /^title$/)
    .map(plainText)
    .join(' ');
  const styles = readStyles(childNodes);
  const hidden = findHidden(childNodes, styles);
  let hiddenCount = 0;

  function seen(nodes: Node[], within: { cell?: boolean; pre?: boolean }): Node[] {
    return nodes.flatMap((node): Node[] => {
      if (UNSEEN.test(node.nodeName)) return [];
      if ('value' in node && !within.pre) node.value = node.value.replace(/\s+/g, ' ');
      if (!('tagName' in node)) return [node];
      if (hidden.has(node)) {
        if (hasText(node)) hiddenCount++;
        return [];
      }
      const symbol = symbolText(node, within.cell ?? false);
      if (symbol) return [textNode(symbol)];
      if (node.tagName === 'svg') return [];
      const cell = within.cell || /^t[dh]$/.test(node.tagName);
      node.childNodes = seen(node.childNodes, { cell, pre: within.pre || node.tagName === 'pre' });
      const label = cell ? attributeOf(node, 'aria-label') : undefined;
      if (label && !hasText(node)) node.childNodes.push(textNode(label));
      return [node];
    });
  }

  const nodes = seen(childNodes, {});
  writeScripts(nodes, styles);
  numberLists(nodes, styles);
  return { title, nodes, hiddenCount };
}

function writeScripts(page: Node[], styles: Styles): void {
  const pieces: (Piece & { node?: Text })[] = [];
  function collect(node: Node, script?: Script): void {
    if ('value' in node) pieces.push({ text: node.value, script, node });
    if (!('tagName' in node)) return;
    const endsLine = ENDS_LINE.test(node.tagName);
    const inner = endsLine ? undefined : (ownScript(node, styles, pieces.at(-1)?.text ?? '') ?? script);
    if (endsLine) pieces.push({ text: '\n' });
    for (const child of node.childNodes) collect(child, inner);
    if (endsLine) pieces.push({ text: '\n' });
  }
  for (const node of page) collect(node);
  for (const [place, text] of markScripts(pieces).entries()) {
    const node = pieces[place]?.node;
    if (node) node.value = text;
  }
}

function ownScript(element: Element, styles: Styles, before: string): Script | undefined {
  const { 'vertical-align': align = '', top = '' } = styles.of(element);
  // Shops also raise a price's cents in these ways, which elsewhere only align things.
  const isLifted = /^(top|text-top|[\d.]*[1-9].*)$/.test(align) || top.startsWith('-');
  // A style sheet that is not loaded may raise them too.
  const isSetApart =
    /\d/.test(before.at(-1) ?? '') &&
    (element.tagName === 'small' || classesIn(element).some((name) => CENTS_CLASS.test(name)));
  const isCents = (isLifted || isSetApart) && /^\d{1,2}$/.test(plainText(element));
  return SCRIPTS.get(element.tagName) ?? (isCents ? 'superscript' : SCRIPTS.get(align));
}
