// Word stores no numbers for its lists and headings. It counts them as it lays out the text, and so does this.
import { numeral, repeatedLetter } from './numerals.ts';
import { TICKS_BY_FONT } from './ticks.ts';
import type { WordStyles } from './word-styles.ts';
import { attribute, child, elements, isOn, setting, type Xml } from './xml.ts';

const LEVELS = 9;
const MAX_LABEL_CHARS = 100;

const FORMATS = new Map<string | undefined, (number: number) => string>([
  ['lowerLetter', (number) => repeatedLetter(number, 'a')],
  ['upperLetter', (number) => repeatedLetter(number, 'A')],
  ['lowerRoman', (number) => numeral(number, 'i')],
  ['upperRoman', (number) => numeral(number, 'I')],
  ['decimalZero', (number) => String(number).padStart(2, '0')],
  ['none', () => ''],
  ['bullet', () => ''],
]);

interface List {
  levels: (Xml | undefined)[];
  /** The last number at each level. Lists with one definition share these, so each continues the other. */
  counts: (number | undefined)[];
  /** The number that each level is set to when this list first uses it. */
  restarts: (number | undefined)[];
}

export class WordNumbering {
  readonly #lists = new Map<string | undefined, List>();

  constructor(
    root: Xml | undefined,
    private readonly styles: WordStyles,
  ) {
    const byId = (name: string, id: string): Map<string | undefined, Xml> =>
      new Map(elements(root, name).map((element) => [attribute(element, id), element]));
    const lists = byId('num', 'numId');
    const definitions = byId('abstractNum', 'abstractNumId');
    const definitionFor = (id: string | undefined): Xml | undefined =>
      definitions.get(setting(lists.get(id), 'abstractNumId'));
    const shared = new Map<Xml | undefined, List['counts']>();

    for (const [id, list] of lists) {
      const linked = styles.find(setting(definitionFor(id), 'numStyleLink'), 'pPr', 'numPr', 'numId');
      const definition = definitionFor(linked ? setting(linked) : id);
      const counts = shared.get(definition) ?? [];
      shared.set(definition, counts);
      const overrides = byLevel(elements(list, 'lvlOverride'));
      this.#lists.set(id, {
        levels: byLevel(elements(definition, 'lvl')).map((level, at) => child(overrides[at], 'lvl') ?? level),
        counts,
        restarts: overrides.map((override) => integer(setting(override, 'startOverride'))),
      });
    }
  }

  /** Counts a paragraph and returns its label, such as "2.1" or "(a)". It is empty for plain text and plain bullets. */
  next(properties: Xml | undefined, styleId: string | undefined): string {
    const chosen = (name: string): string | undefined =>
      setting(child(properties, 'numPr', name) ?? this.styles.find(styleId, 'pPr', 'numPr', name));
    const id = chosen('numId');
    const list = id === undefined || id === '0' ? undefined : this.#lists.get(id);
    if (!list) return '';
    const linked = list.levels.findIndex((level) => styleId && setting(level, 'pStyle') === styleId);
    const own = integer(setting(properties, 'numPr', 'ilvl'));
    const depth = own ?? (linked >= 0 ? linked : (integer(chosen('ilvl')) ?? 0));
    const level = list.levels[depth];
    if (!level) return '';
    count(list, depth);
    return setting(level, 'numFmt') === 'bullet' ? tickIn(level) : label(list, level);
  }
}

const integer = (text: string | undefined): number | undefined =>
  /^\d{1,9}$/.test(text ?? '') ? Number(text) : undefined;

const byLevel = (some: Xml[]): (Xml | undefined)[] =>
  Array.from({ length: LEVELS }, (_, at) =>
    some.find((one) => (integer(attribute(one, 'ilvl')) ?? 0) === at),
  );

function count({ levels, counts, restarts }: List, depth: number): void {
  for (const [at, level] of levels.entries()) {
    const last = counts[at];
    if (at > depth) {
      // `lvlRestart` is how many of the top levels restart this one.
      if (depth < (integer(setting(level, 'lvlRestart')) ?? at)) counts[at] = undefined;
    } else if (at === depth || last === undefined) {
      counts[at] = restarts[at] ?? (last === undefined ? (integer(setting(level, 'start')) ?? 1) : last + 1);
      restarts[at] = undefined;
    }
  }
}

/** In a level's text, `%2` stands for the number of the second level. */
function label({ levels, counts }: List, level: Xml): string {
  const text = setting(level, 'lvlText') ?? `%${levels.indexOf(level) + 1}.`;
  const isAllDigits = isOn(child(level, 'isLgl'));
  return text.slice(0, MAX_LABEL_CHARS).replace(/%([1-9])/g, (_, place) => {
    const format = isAllDigits ? undefined : FORMATS.get(setting(levels[place - 1], 'numFmt'));
    return (format ?? String)(counts[place - 1] ?? 1);
  });
}

function tickIn(level: Xml): string {
  const bullet = setting(level, 'lvlText') ?? '';
  const ticks = TICKS_BY_FONT.get(attribute(child(level, 'rPr', 'rFonts'), 'ascii'));
  const drawn = ticks ? ticks[bullet] : bullet;
  return drawn && /^[☐☑☒✓✔✗✘]$/.test(drawn) ? drawn : '';
}
