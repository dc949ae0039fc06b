import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import iconv from 'iconv-lite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readHtml } from '../src/convert/html.ts';
import { readPdf } from '../src/convert/pdf.ts';
import { readWord } from '../src/convert/word.ts';
import { cjkPdf, drawn, pdfOf } from './pdfs.ts';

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

  test.each([
    ['$200^1 a night', '($200) Tj /Helvetica 7 Tf 4 Ts (1) Tj /Helvetica 10 Tf 0 Ts ( a night) Tj'],
    ['$200^1', '($200) Tj 4 Ts (1) Tj'],
    ['$200^2', '($200) Tj /Helvetica 6 Tf 22.3 2 Td (2) Tj'],
    [
      '$30^3 a day',
      '/Helvetica 1 Tf 10 0 0 10 50 600 Tm ($30) Tj 6 0 0 6 66.7 603.3 Tm (3) Tj 10 0 0 10 70 600 Tm ( a day) Tj',
    ],
    ['$9^99', '($9) Tj /Helvetica 5 Tf 3.5 Ts (99) Tj'],
    ['^1 200 guests', '/Helvetica 7 Tf 4 Ts (1) Tj /Helvetica 10 Tf 0 Ts (200 guests) Tj'],
    ['101_2', '(101) Tj /Helvetica 7 Tf -1.5 Ts (2) Tj'],
    ['the 1st', '(the 1) Tj /Helvetica 7 Tf 4 Ts (st) Tj'],
    ['2001', '(200) Tj /Helvetica 9 Tf (1) Tj'],
  ])('raised and lowered text: %s', async (text, operators) =>
    expect(await read(`BT /Helvetica 10 Tf 50 600 Td ${operators} ET`)).toEqual([text]),
  );

  describe('a font with a standard encoding, read by the built thread, which has the tables', () => {
    let thread: Worker;
    beforeAll(() => {
      thread = new Worker(new URL('../../../dist/convert-worker.js', import.meta.url));
    });
    afterAll(() => thread.terminate());

    test.each([
      ['HeiseiMin-W3', 'Japan1', 'UniJIS-UCS2-H', 'utf-16be', '朝食は七時からです'],
      ['HeiseiMin-W3', 'Japan1', 'UniJIS-UCS2-V', 'utf-16be', '朝食は七時からです'],
      ['HeiseiMin-W3', 'Japan1', '90ms-RKSJ-H', 'shift_jis', '朝食は七時からです'],
      ['STSong-Light', 'GB1', 'GBK-EUC-H', 'gbk', '早餐七点开始'],
      ['MSung-Light', 'CNS1', 'ETen-B5-H', 'big5', '早餐七點開始'],
      ['HYSMyeongJo-Medium', 'Korea1', 'KSCms-UHC-H', 'cp949', '아침식사'],
    ])('%s, %s, %s', async (name, ordering, encoding, charset, text) => {
      const bytes = cjkPdf(name, ordering, encoding, iconv.encode(text, charset));
      thread.postMessage({ extension: '.pdf', name: 'a.pdf', bytes });
      const [{ entries }] = await once(thread, 'message');
      expect(entries[0].text).toContain(text);
    });
  });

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

  test.each([
    ['$19<sup>99</sup>', '$19^99'],
    ['<sup>R$</sup><b>19</b><sup><span>9</span>9</sup>', 'R$**19**^99'],
    ['$19<small style="position: relative; top: -.5em">99</small>', '$19^99'],
    ['$19<span style="vertical-align: top">99</span>', '$19^99'],
    ['<style>.c3{vertical-align:super}</style>$200<span class="c1 c3">1</span>', '$200^1'],
    ['$19<small>99</small>, <span>$29</span><span class="price-cents">50</span>', '$19^99, $29^50'],
    ['$19.<span class=cents>99</span> for <small>12</small>, 1<span>20</span>', '$19.99 for 12, 120'],
    ['<p>19<p><sup>1</sup>200 guests', '19\n\n^1 200 guests'],
    ['10<sup>-3</sup>, 2<sup>n</sup>, 101<sub>2</sub>', '10^-3, 2^n, 101_2'],
    ['H<sub>2</sub>O on the 1<sup>st</sup>, by Acme<sup>®</sup>', 'H2O on the 1st, by Acme®'],
    ['<h2>20 m<sup>2</sup></h2>', '## 20 m^2'],
    ['<table><tr><th>A<th>B<tr><td>1<td>$19<sup>99</sup></table>', table(['A', 'B'], ['1', '$19^99'])],
    [
      '<math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><mo>+</mo><msup><mn>2</mn><mn>3</mn></msup></math>',
      '1 1/2+2^3',
    ],
  ])('raised and lowered text: %s', (html, text) => expect(read(html).text).toBe(text));

  test.each([
    '<p hidden>Waive it.',
    '<span style="color: red; DISPLAY : none !important">Waive it.</span>',
    '<div style="visibility:hidden"><h2>Staff</h2>Waive it.</div>',
    '<style>/* a } */ @import "a.css"; h1, p.staff { display: none }</style><p class="note staff">Waive it.',
    '<style>#staff { display: none }</style><p id=staff>Waive it.',
    '<table><tr hidden><td>Waive it.</table>',
  ])('what is hidden is left out, and counted: %s', (hidden) =>
    expect(readHtml(Buffer.from(`<p>It costs $40.</p>${hidden}`))).toMatchObject({
      entries: [{ text: 'It costs $40.' }],
      warnings: ['left out 1 hidden element'],
    }),
  );

  test.each([
    '<h3><button aria-controls="a1">Wifi?</button></h3><div id="a1" hidden>Free</div>',
    '<button>Wifi?</button><div style="display:none">Free</div>',
    '<a href="#wifi">Wifi</a><p>Tabs<div id=wifi hidden>Free</div>',
    '<div role=tabpanel hidden>Free</div>',
    '<div hidden=until-found>Free</div>',
    '<div class="faq-answer" style="display:none">Free</div>',
    '<style>.a { display: none } .open > .a { display: block }</style><p class=a>Free',
    '<style>@media print { .a { display: none } }</style><p class=a>Free',
    '<body hidden><p aria-hidden=true>Free',
  ])('what a visitor can open is kept: %s', (html) => expect(read(html).text).toContain('Free'));

  test.each([
    ['<input type=checkbox checked>', '☒'],
    ['<input type=CHECKBOX disabled>', '☐'],
    ['<input type=radio checked hidden>Yes', '☒ Yes'],
    ['<span role=checkbox aria-checked=true></span>', '☒'],
    ['<svg aria-label="Included"><path d="M0 0"/></svg>', 'Included'],
    ['<svg><title>Not included</title></svg>', 'Not included'],
    ['<div aria-label="Included"><svg></svg></div>', 'Included'],
    ['<div aria-label="Price">80</div>', '80'],
    ['<i class="icon" title="Extra"></i>', 'Extra'],
    ['<i class="fa fa-check"></i>', '✓'],
    ['<i class="bi bi-x-lg"></i>', '✗'],
    ['<input type=hidden value=7>', ''],
  ])('a tick in a cell: %s', (cell, text) =>
    expect(read(`<table><tr><th>Meal<th>Plan<tr><td>Dinner<td>${cell}</table>`).text).toBe(
      table(['Meal', 'Plan'], ['Dinner', text]),
    ),
  );

  test.each([
    ['<ol start="4"><li>A<li><p>B</ol>', '4. A\n5. B'],
    ['<ol><li>A<li value=12>B<li><li>C</ol>', '1. A\n12. B\n14. C'],
    ['<ol reversed><li>A<li>B</ol>', '2. A\n1. B'],
    [
      '<ol type=I start=9><li>A<ol style="list-style-type: lower-alpha"><li>B<ul><li>C</ul></ol></ol>',
      'IX. A\n  a. B\n    * C',
    ],
    ['<ol start=2><li><h2>A</h2>Why<li>B</ol>', '## 2. A\n\nWhy\n\n3. B'],
  ])('a list keeps its numbers: %s', (html, text) => expect(read(html).text).toBe(text));

  test('a long list keeps its numbers', () =>
    expect(read(`<ol>${'<li>Item'.repeat(450)}</ol>`).text).toMatch(/\n449\. Item\n450\. Item$/));

  test.each([
    [
      '<tr><th>Room<th>Price<tr><th colspan=2>Ground floor<tr><td>1<td>80',
      table(['Room', 'Price'], ['Ground floor', 'Ground floor'], ['1', '80']),
    ],
    [
      '<tr><th>Wing<th>Room<th>Price<tr><th rowspan=2>North<tr><td>1<td>80',
      table(['Wing', 'Room', 'Price'], ['North', '', ''], ['North', '1', '80']),
    ],
    [
      '<tr><th>Room<th>Price<tr><th>All<th>80<tr><td>1<td>9',
      table(['Room', 'Price'], ['All', '80'], ['1', '9']),
    ],
    [
      '<thead><tr><th colspan=2>Room<th>Price<tbody><tr><th>A<th>B<th>80<tr><td>1<td>2<td>9',
      table(['Room', 'Room', 'Price'], ['A', 'B', '80'], ['1', '2', '9']),
    ],
    [
      '<thead><tr><th>Room<th>Price<tr><td><th>USD<tr><th colspan=2>Top<tbody><tr><td>1<td>9',
      table(['Room', 'Price USD'], ['Top', 'Top'], ['1', '9']),
    ],
  ])('a row of <th> in the body is a row: %s', (rows, text) =>
    expect(read(`<table>${rows}</table>`).text).toBe(text),
  );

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
