// Rewrites the XML of a Word file to say what Word shows. Mammoth, which reads it next, would keep hidden text,
// and lose the numbers of lists, the equations, and the superscripts that come from a style.
import type { Script } from './scripts.ts';
import { TICKS_BY_FONT } from './ticks.ts';
import { equationText } from './word-equations.ts';
import type { WordNumbering } from './word-numbering.ts';
import type { WordStyles } from './word-styles.ts';
import {
  attribute,
  child,
  elements,
  escaped,
  isOn,
  localName,
  setting,
  withContent,
  type Xml,
} from './xml.ts';

/** The ids of the styles that apply at a place in the text. */
interface Around {
  paragraph?: string;
  table?: string;
}

/** What stands for an equation that is stored only as a picture. */
export const UNREAD_EQUATION = '[an equation that could not be read]';
/** In half points. Smaller shifts only align one font with another. */
const MIN_SHIFT = 4;
const MAX_SHIFTED_CHARS = 12;

export function rewritePart(root: Xml, styles: WordStyles, numbering: WordNumbering): string {
  const w = root.name.slice(0, root.name.indexOf(':') + 1);
  const textXml = (text: string): string => `<${w}t xml:space="preserve">${escaped(text)}</${w}t>`;
  const runXml = (text: string): string => (text ? `<${w}r>${textXml(text)}</${w}r>` : '');

  const inherited = (properties: Xml | undefined, { paragraph, table }: Around, name: string): Xml[] =>
    styles.inherited(properties, [paragraph, table], name);

  /** A run can show itself again, but one style cannot undo another. */
  function isHidden(run: Xml | undefined, around: Around): boolean {
    // A run of an equation has two sets of properties.
    const properties = elements(run, 'rPr').at(-1);
    const own = child(properties, 'vanish');
    return own ? isOn(own) : inherited(properties, around, 'vanish').some(isOn);
  }

  const rewriteAll = (some: Xml[], around: Around): string =>
    some.map((one) => rewrite(one, around)).join('');

  function rewrite(element: Xml, around: Around): string {
    const children = elements(element);
    switch (localName(element)) {
      case 'p':
        return paragraph(element, around);
      case 'r':
        return isHidden(element, around) ? '' : run(element, around);
      case 'oMath':
      case 'oMathPara':
        return runXml(equationText(element, (inner) => isHidden(inner, around)));
      case 'tbl':
        return withContent(element, rewriteAll(children, { table: setting(element, 'tblPr', 'tblStyle') }));
      case 'tr':
        if (isOn(child(element, 'trPr', 'hidden')) || child(element, 'trPr', 'del')) return '';
        break;
      case 'sdt': {
        // Mammoth would draw a check box even if its run is hidden.
        const runs = elements(child(element, 'sdtContent'), 'r');
        const isBox = child(element, 'sdtPr', 'checkbox') && runs.length > 0;
        if (isBox && runs.every((one) => isHidden(one, around))) return '';
        break;
      }
      case 'object':
        if (attribute(child(element, 'OLEObject'), 'ProgID')?.startsWith('Equation'))
          return textXml(UNREAD_EQUATION);
        break;
      // Mammoth skips these with the text in them.
      case 'fldSimple':
      case 'dir':
      case 'bdo':
        return rewriteAll(children, around);
      // It repeats the `Fallback` that mammoth reads, so its paragraphs would be counted twice.
      case 'Choice':
        return '';
    }
    return withContent(element, children.length > 0 ? rewriteAll(children, around) : escaped(element.text));
  }

  function paragraph(element: Xml, { table }: Around): string {
    const properties = child(element, 'pPr');
    const around = { table, paragraph: setting(properties, 'pStyle') ?? styles.defaultParagraph };
    const isRemoved = child(properties, 'rPr', 'del') ?? child(properties, 'rPr', 'moveFrom');
    // The paragraph's number is hidden with its mark, whose run properties are in `pPr`.
    const label =
      isRemoved || isHidden(properties, around) ? '' : numbering.next(properties, around.paragraph);
    const content = rewriteAll(
      elements(element).filter((one) => one !== properties),
      around,
    );
    const hasContent = /<(\w+:)?(t|sym|drawing|pict|footnoteReference)[ >]/.test(content);
    const opening =
      (properties ? rewrite(properties, around) : '') + runXml(label && hasContent ? `${label} ` : '');
    return withContent(element, opening + content);
  }

  function run(element: Xml, around: Around): string {
    const properties = child(element, 'rPr');
    const property = (name: string): Xml | undefined =>
      child(properties, name) ?? inherited(properties, around, name)[0];
    const script = scriptIn(
      setting(property('vertAlign')),
      Number(setting(property('position'))),
      element.text,
    );
    const ticks = TICKS_BY_FONT.get(attribute(property('rFonts'), 'ascii'));

    const kept = elements(properties).filter((one) => /^(rStyle|b|i|strike)$/.test(localName(one)));
    const format = rewriteAll(kept, around) + (script ? `<${w}vertAlign ${w}val="${script}"/>` : '');
    const content = elements(element).map((one) => {
      if (one === properties) return '';
      return ticks && localName(one) === 't' ? textXml(withTicks(one.text, ticks)) : rewrite(one, around);
    });
    return `<${element.name}>${format && `<${w}rPr>${format}</${w}rPr>`}${content.join('')}</${element.name}>`;
  }

  return rewrite(root, {});
}

function scriptIn(alignment: string | undefined, shift: number, text: string): Script | undefined {
  if (alignment === 'superscript' || alignment === 'subscript') return alignment;
  if (!(Math.abs(shift) >= MIN_SHIFT) || text.trim().length > MAX_SHIFTED_CHARS) return undefined;
  return shift > 0 ? 'superscript' : 'subscript';
}

/** Word stores a Wingdings character either as a Latin letter or in the private-use area. */
const withTicks = (text: string, ticks: Record<string, string>): string =>
  text.replace(/./g, (one) => ticks[String.fromCharCode(one.charCodeAt(0) | 0xf000)] ?? one);
