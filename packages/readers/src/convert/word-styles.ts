import { attribute, child, elements, setting, type Xml } from './xml.ts';

/** Word's own limit is lower. It also ends a loop of styles that are based on each other. */
const MAX_ANCESTORS = 20;

/** The styles of a Word file. A style inherits what it does not set from the one that it is based on. */
export class WordStyles {
  readonly #byId: Map<string | undefined, Xml>;
  readonly #runDefaults: Xml | undefined;
  /** The id of the style of a paragraph that names none. */
  readonly defaultParagraph: string | undefined;

  constructor(root: Xml | undefined) {
    const styles = elements(root, 'style').filter((style) => attribute(style, 'styleId'));
    const isDefault = (style: Xml): boolean =>
      attribute(style, 'type') === 'paragraph' && /^(1|true|on)$/.test(attribute(style, 'default') ?? '');
    this.#byId = new Map(styles.map((style) => [attribute(style, 'styleId'), style]));
    this.#runDefaults = child(root, 'docDefaults', 'rPrDefault', 'rPr');
    this.defaultParagraph = attribute(styles.find(isDefault), 'styleId');
  }

  /** The element down this path in the style, or else in its nearest ancestor that has one. */
  find(id: string | undefined, ...path: string[]): Xml | undefined {
    let style = this.#byId.get(id);
    for (let depth = 0; style && depth < MAX_ANCESTORS; depth++) {
      const found = child(style, ...path);
      if (found) return found;
      style = this.#byId.get(setting(style, 'basedOn'));
    }
    return undefined;
  }

  /** What a run's own style, the styles around it and the file's defaults say of a property, nearest first. */
  inherited(properties: Xml | undefined, around: (string | undefined)[], name: string): Xml[] {
    const fromStyles = [setting(properties, 'rStyle'), ...around].map((id) => this.find(id, 'rPr', name));
    return [...fromStyles, child(this.#runDefaults, name)].filter((found) => found !== undefined);
  }
}
