// Word's equations (Office Math), written on one line.
import { fraction, inSequence, matrix, root, withScripts } from './equations.ts';
import { grouped } from './grouped.ts';
import { child, elements, localName, setting, type Xml } from './xml.ts';

export function equationText(element: Xml | undefined, isHidden: (run: Xml) => boolean): string {
  if (!element) return '';
  const text = (inner: Xml | undefined): string => equationText(inner, isHidden);
  const part = (name: string): string => text(child(element, name));
  const name = localName(element);
  const character = (role: string, usual: string): string => setting(element, `${name}Pr`, role) ?? usual;
  const entries = (parent: Xml): string[] => elements(parent, 'e').map(text);

  switch (name) {
    case 'r':
      return isHidden(element)
        ? ''
        : elements(element, 't')
            .map((piece) => piece.text)
            .join('');
    case 'del':
    case 'moveFrom':
      return '';
    case 'f':
      return fraction(part('num'), part('den'));
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return withScripts(part('e'), part('sub'), part('sup'));
    case 'sPre':
      return `${withScripts('', part('sub'), part('sup'))} ${part('e')}`;
    case 'limLow':
      return withScripts(part('e'), part('lim'), '');
    case 'limUpp':
      return withScripts(part('e'), '', part('lim'));
    case 'rad':
      return root(part('e'), part('deg'));
    case 'nary':
      return `${withScripts(character('chr', '∫'), part('sub'), part('sup'))} ${part('e')}`;
    case 'func':
      return `${part('fName')} ${part('e')}`;
    case 'd':
      return (
        character('begChr', '(') + entries(element).join(character('sepChr', '|')) + character('endChr', ')')
      );
    case 'm':
      return matrix(elements(element, 'mr').map(entries));
    case 'eqArr':
      return entries(element).join('; ');
    case 'oMathPara':
      return elements(element, 'oMath').map(text).join('; ');
    default:
      return inSequence(groupRuns(elements(element)).map((group) => group.map(text).join('')));
  }
}

/** Word may split one number over several runs, so neighbouring runs are joined as they are. */
const groupRuns = (parts: Xml[]): Xml[][] =>
  grouped(parts, (part, _group, last) => localName(part) === 'r' && localName(last) === 'r');
