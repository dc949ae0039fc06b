// A PDF, as an entry for each page.
import { fileURLToPath } from 'node:url';
import { isBlank, messageOf } from '@recado/text';
import { getDocumentProxy } from 'unpdf';
import { type Reading, shortList } from '../fields.ts';
import { type Fragment, groupRows, type Page } from './pdf-layout.ts';
import { pagesToMarkdown } from './pdf-markdown.ts';
import { WINGDINGS_TICKS } from './ticks.ts';

const MAX_PAGES = 5_000;
/** Adobe's tables for the standard Chinese, Japanese and Korean encodings. The build puts them beside the command. */
const CMAPS = `${fileURLToPath(new URL('cmaps', import.meta.url))}/`;
const OPTIONS = { verbosity: 0, stopAtErrors: true, cMapUrl: CMAPS, cMapPacked: true };

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

export async function readPdf(bytes: Buffer, name: string): Promise<Reading> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), OPTIONS).catch(refuse);
  const pages: Page[] = [];
  try {
    if (pdf.numPages > MAX_PAGES) throw new Error(`A PDF may have at most ${MAX_PAGES} pages. Split it.`);
    for (let number = 1; number <= pdf.numPages; number++)
      pages.push(await readPage(pdf, number).catch(refuse));
  } finally {
    await pdf.destroy();
  }

  const texts = pagesToMarkdown(pages).map((text, place) => ({ text, number: place + 1 }));
  const blank = texts.filter(({ text }) => isBlank(text)).map(({ number }) => number);
  if (blank.length === texts.length)
    throw new Error('It has no text, as a scan has none. Run OCR on it first.');
  return {
    entries: texts
      .filter(({ text }) => !isBlank(text))
      .map(({ text, number }) => ({ title: `${name}, page ${number}`, text })),
    warnings: blank.length > 0 ? [`found no text on page ${shortList(blank)}`] : [],
  };
}

function refuse(error: unknown): never {
  if (error instanceof Error && error.name === 'PasswordException')
    throw new Error('It is locked with a password. Save a copy without one.');
  throw new Error(`It is damaged, or is no PDF. ${messageOf(error)}`);
}

async function readPage(pdf: Pdf, number: number): Promise<Page> {
  const page = await pdf.getPage(number);
  const { items, styles } = await page.getTextContent();
  const view = page.getViewport({ scale: 1 });
  const drawn = items.filter((item) => 'str' in item);
  const fragments = drawn.flatMap((item): Fragment[] => {
    if (isBlank(item.str)) return [];
    const [a, b, c, d, e, f] = item.transform;
    const [x, y] = view.convertToViewportPoint(e, f);
    // Measured along the text's own direction, so that a table on its side reads as an upright one.
    const isVertical = styles[item.fontName]?.vertical;
    const turn = (view.rotation * Math.PI) / 180 - Math.atan2(b, a) + (isVertical ? Math.PI / 2 : 0);
    const left = x * Math.cos(turn) + y * Math.sin(turn);
    const baseline = y * Math.cos(turn) - x * Math.sin(turn);
    const font = styles[item.fontName]?.fontFamily === 'monospace' ? undefined : item.fontName;
    // Symbol fonts give ticks and bullets as private characters.
    const text = item.str
      .replace(/^\p{Co}$/u, (symbol) => WINGDINGS_TICKS[symbol] ?? '•')
      .replace(/\p{Cc}/gu, ' ');
    const size = Math.round(Math.hypot(c, d) * 2) / 2;
    return [{ text, left, right: left + (isVertical ? item.height : item.width), baseline, size, font }];
  });
  page.cleanup();
  const isReadable = isText(drawn.map(({ str }) => str).join(''));
  return { rows: isReadable ? groupRows(fragments) : [], height: view.height };
}

/** A font with no Unicode mapping gives control and private-use characters, which are not text. */
const isText = (drawn: string): boolean =>
  drawn.replace(/[\p{Cc}\p{Co}\ufffd]/gu, '').length > drawn.length * 0.75;
