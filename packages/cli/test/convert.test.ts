import { readFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { readHtml } from '../src/files/convert/html.ts';
import { readPdf } from '../src/files/convert/pdf.ts';
import { readWord } from '../src/files/convert/word.ts';
import { drawn, pdfOf } from './pdfs.ts';

const fixture = (name) => readFileSync(new URL(`../../../test/fixtures/knowledge/${name}`, import.meta.url));
const table = (header, ...rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

describe('a guide that LibreOffice saved', () => {
  test.each([
    ['PDF', () => readPdf(fixture('guide.pdf'), 'guide.pdf')],
    ['Word', () => readWord(fixture('guide.docx'))],
  ])('as %s has its headings, its two columns in order, and its tables', async (_kind, read) => {
    const [{ text }] = (await read()).entries;
    expect(text).toMatch(
      /# Guest guide\n\n#+ Meals\n\n#+ Breakfast\n\nBreakfast is .* pão de queijo, .* village\.\n/,
    );
    expect(text).toMatch(/\n#+ Pets\n\nDogs of .* swimming\.\n\n#+ Parking\n\nThe garage .* arrival\.\n/);
    expect(text).toContain('\n###### Late departure\n');
    expect(text).toContain(
      table(
        ['Service', 'Terms', 'Price'],
        ['Airport transfer', 'Book a day ahead, and tell us the number of your flight', '120'],
        ['Cot', '', '0'],
        ['Laundry', 'Back by six. Not on Sundays.', '35'],
      ),
    );
  });

  test("a PDF's later page repeats the headings and the header row, and not the running lines", async () => {
    const { entries, warnings } = await readPdf(fixture('guide.pdf'), 'guide.pdf');
    expect(entries.map(({ title }) => title)).toEqual(['guide.pdf, page 1', 'guide.pdf, page 2']);
    expect(entries[0].text).toContain('Pousada Maré Alta');
    const rows = Array.from({ length: 35 }, (_, n) => [`Room ${106 + n}`, 206 + n, 406 + n]);
    expect(entries[1].text).toBe(
      `# Guest guide\n\n## Rates\n\n${table(['Room', 'Low season', 'High season'], ...rows)}`,
    );
    expect(warnings).toEqual(['found no text on page 3']);
  });
});

describe('PDF', () => {
  const read = async (...pages) => (await readPdf(pdfOf(pages), 'a.pdf')).entries.map(({ text }) => text);
  const row = (top, ...cells) => cells.map((text, place) => [50 + 200 * place, top, text]);

  test.each([
    [
      'columns that are drawn line by line',
      [
        ...row(200, 'The pool is open from', 'Dogs may stay in any'),
        ...row(212, 'nine until the sun sets,', 'room that opens on to'),
        ...row(224, 'and is heated in winter.', 'the garden or the yard.'),
      ],
      'The pool is open from nine until the sun sets, and is heated in winter.\n\nDogs may stay in any room that opens on to the garden or the yard.',
    ],
    [
      'a line that is spread to fill its column',
      [
        [50, 200, 'mmmmmmmmmmmmm'],
        [50, 212, 'mm'],
        [95.8, 212, 'mm'],
        [141.6, 212, 'mm'],
      ],
      'mmmmmmmmmmmmm mm mm mm',
    ],
    [
      'numbered clauses',
      [
        [50, 200, '1.1'],
        [85, 200, 'You pay first.'],
        [50, 214, '1.2'],
        [85, 214, 'We ship then.'],
      ],
      '1.1 You pay first.\n1.2 We ship then.',
    ],
    [
      'a table with no space around it',
      [
        [50, 188, 'These are the fees.'],
        ...row(200, 'Size', 'Fee'),
        ...row(212, 'Small', '10'),
        [50, 224, 'All of them are charged by the night, and include the tax.'],
      ],
      `These are the fees.\n\n${table(['Size', 'Fee'], ['Small', '10'])}\n\nAll of them are charged by the night, and include the tax.`,
    ],
    [
      'hyphenated words',
      [
        [50, 200, 'Parking is free. For park-'],
        [50, 212, 'ing ask the recep-'],
        [50, 224, 'tion.'],
      ],
      'Parking is free. For parking ask the reception.',
    ],
    [
      'a word with its own hyphen',
      [
        [50, 200, 'Closed on segunda-'],
        [50, 212, 'feira.'],
      ],
      'Closed on segunda-feira.',
    ],
  ])('%s', async (_kind, texts, expected) => expect(await read(drawn(...texts))).toEqual([expected]));

  test('a sentence that is spread before a line break is no table', async () => {
    const page = drawn([50, 200, 'Pay'], [117.2, 200, 'Pay'], [184.4, 200, 'first.'], [50, 212, 'Then go.']);
    expect(await read(page)).toEqual(['Pay Pay first.\nThen go.']);
  });

  test('a table on its side reads as an upright one', async () => {
    const upright = drawn(...row(400, 'Size', 'Fee'), ...row(414, 'Small', '10'));
    expect(await read(`0 1 -1 0 600 100 cm ${upright}`)).toEqual([table(['Size', 'Fee'], ['Small', '10'])]);
  });

  test("a header row that a page's end has cut off still names the columns", async () => {
    const pages = await read(
      drawn(...row(700, 'Room', 'Low', 'High')),
      drawn(...row(100, 'Suite', '1', '2')),
    );
    expect(pages[1]).toBe(table(['Room', 'Low', 'High'], ['Suite', '1', '2']));
  });

  test('lines in the margin that differ from page to page are kept', async () => {
    const codes = ['Door code 4711', 'Door code 4712', '120'];
    expect(
      await read(...codes.map((code, place) => drawn([50, 60, code], [300, 770, `- ${place + 1} -`]))),
    ).toEqual(codes);
  });

  test.each([
    ['a scan', pdfOf(['0 0 100 100 re f']), /no text.*OCR/],
    ['a locked one', fixture('locked.pdf'), /locked with a password/],
    ['half of one', fixture('guide.pdf').subarray(0, 16_000), /damaged/],
    ['one with a hole', fixture('guide.pdf').fill(0, 300, 600), /damaged/],
    ['a web page', Buffer.from('<html>Log in</html>'), /no PDF/],
    ['too long a one', pdfOf(Array(5_001).fill('')), /at most 5000 pages/],
  ])('%s is refused', (_kind, bytes, reason) => expect(readPdf(bytes, 'a.pdf')).rejects.toThrow(reason));
});

test.each([
  ['half of a Word file', fixture('guide.docx').subarray(0, 4_000), /damaged/],
  ['a locked or old Word file', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /password, or is an old \.doc/],
])('%s is refused', (_kind, bytes, reason) => expect(readWord(bytes)).rejects.toThrow(reason));

describe('HTML', () => {
  const read = (html) => readHtml(Buffer.from(html)).entries[0];

  test('what a visitor does not read is left out', () => {
    const page = `<!DOCTYPE html><HEAD><TITLE>Help &amp; more</TITLE><STYLE>p { color: red }</STYLE>
      <BODY><nav><a href="/">Home</a></nav><!-- <p>A draft</p> --><script>let a = "</div><p>code"</script>
      <noscript>Turn it on</noscript><template>Later</template><svg><title>Icon</title></svg>
      <h1>Opening<br>hours <a href="#top">¶</a></h1><p>From nine.<script>let b`;
    expect(read(page)).toEqual({ title: 'Help & more', text: '# Opening hours\n\nFrom nine.' });
  });

  test.each([
    ['<p>Open <b>daily</b>\nfrom nine.<p># 1 in a_b', 'Open **daily** from nine.\n\n\\# 1 in a_b'],
    ['<dl><dt>Pets<dd>Yes</dl><ul><li>One<li>Two</ul></div><p>End', 'Pets\n\nYes\n\n* One\n* Two\n\nEnd'],
    ['<details><summary>Wifi?</summary><div hidden>Free</div></details>', 'Wifi?\n\nFree'],
    [
      '<a href="/map">Map</a>, <a href="https://a.example">site</a> <img alt="Pool" src="data:,">',
      'Map, [site](https://a.example) Pool',
    ],
    ['<table><tr><td><h2>Spa</h2><p>Open<td>Side</table>', '## Spa\n\nOpen\n\nSide'],
    [
      `<table><caption>Rates</caption><tr><th rowspan=2>Room<th colspan=2>Season<tr><th>Low<th>High
       <tr><td rowspan=2>A|B<td>1<br>2<td><p>3<p>4<tr><td><td>5</table>`,
      `Rates\n\n${table(['Room', 'Season Low', 'Season High'], ['A\\|B', '1 2', '3 4'], ['A\\|B', '', '5'])}`,
    ],
  ])('%j', (html, text) => expect(read(html).text).toBe(text));

  test('a long list loses nothing', () => {
    const items = Array.from({ length: 1_000 }, (_, n) => `Item ${n}`);
    expect(read(`<ul><li>${items.join('<li>')}</ul>`).text.match(/Item \d+/g)).toEqual(items);
  });

  test.each(['utf-8', 'nonsense'])('a page in Windows-1252 that declares %s still reads', (charset) =>
    expect(read(iconv.encode(`<meta charset=${charset}><p>Café`, 'windows-1252')).text).toBe('Café'),
  );

  test('a page is read in the encoding that it declares', () =>
    expect(read(iconv.encode('<meta charset="windows-1251"><p>Завтрак', 'windows-1251')).text).toBe(
      'Завтрак',
    ));
});
