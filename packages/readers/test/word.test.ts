import { describe, expect, test } from 'vitest';
import { readWord } from '../src/convert/word.ts';
import { docxOf, paragraph, run, set, style } from './docx.ts';

const read = async (...file) => (await readWord(await docxOf(...file))).entries[0].text;
const lines = async (...file) => (await read(...file)).split(/\n+/);
const VANISH = '<w:vanish/>';
const RAISED = set('vertAlign', 'superscript');
const note = (properties) => `<w:r><w:rPr>${properties}</w:rPr><w:footnoteReference w:id="2"/></w:r>`;
const footnotes = (content) => `<w:footnote w:id="2">${paragraph(content)}</w:footnote>`;

describe('raised and lowered text', () => {
  const styles = style('character', 'Mark', `<w:rPr>${RAISED}</w:rPr>`);

  test.each([
    ['$200^1', run('$200') + run('1', RAISED)],
    ['$200^12', run('$200') + run('1', RAISED) + run('2', RAISED)],
    ['$200^2', run('$200') + run('2', set('rStyle', 'Mark'))],
    ['$19^99', run('$19') + run('99', set('position', 8))],
    ['$1999', run('$19') + run('99', set('position', 1))],
    ['101_2', run('101') + run('2', set('vertAlign', 'subscript'))],
  ])('%s', async (text, runs) => expect(await read(paragraph(runs), { styles })).toBe(text));

  test('a footnote keeps its number', async () => {
    const file = [
      paragraph(run('$200') + note(set('rStyle', 'Mark'))),
      { styles, footnotes: footnotes('A night') },
    ];
    expect(await lines(...file)).toEqual(['$200[1]', '1. A night ↑']);
  });
});

describe('hidden text', () => {
  const hiding = `<w:rPr>${VANISH}</w:rPr>`;
  const styles = [
    style('character', 'Secret', hiding),
    style('paragraph', 'Staff', hiding),
    style('paragraph', 'Night', set('basedOn', 'Staff')),
    style('paragraph', 'Loop', set('basedOn', 'Loop')),
    style('table', 'Costs', hiding),
  ].join('');
  const row = (properties) =>
    `<w:tr><w:trPr>${properties}</w:trPr><w:tc>${paragraph('Waive it.')}</w:tc></w:tr>`;

  test.each([
    ['a run', paragraph(run('Waive it.', VANISH))],
    ['a character style', paragraph(run('Waive it.', set('rStyle', 'Secret')))],
    ['a paragraph style', paragraph('Waive it.', set('pStyle', 'Staff'))],
    ['an inherited style', paragraph('Waive it.', set('pStyle', 'Night'))],
    ['a table style', `<w:tbl><w:tblPr>${set('tblStyle', 'Costs')}</w:tblPr>${row('')}</w:tbl>`],
    ['a row', `<w:tbl>${row('<w:hidden/>')}</w:tbl>`],
    ['a link', paragraph(`<w:hyperlink w:anchor="a">${run('Waive it.', VANISH)}</w:hyperlink>`)],
    ['a footnote', paragraph(note(VANISH))],
    ['an equation', paragraph(`<m:oMath><m:r><m:rPr/>${hiding}<m:t>x=1</m:t></m:r></m:oMath>`)],
  ])('in %s is left out', async (_kind, hidden) => {
    const parts = { styles, footnotes: footnotes('Waive it.') };
    expect(await read(paragraph('It costs $40.') + hidden, parts)).toBe('It costs $40.');
  });

  test('inside a footnote is left out', async () => {
    const parts = { footnotes: footnotes(run('A night') + run(', or less', VANISH)) };
    expect(await lines(paragraph(run('$40') + note('')), parts)).toEqual(['$40[1]', '1. A night ↑']);
  });

  test('is not text that shows itself again, or that has only a hidden paragraph mark', async () => {
    const body = [
      paragraph(run('One', set('vanish', 0)), set('pStyle', 'Staff')),
      paragraph('Two', hiding),
      paragraph('Three &amp; &lt;four&gt;', set('pStyle', 'Loop')),
    ];
    expect(await lines(body.join(''), { styles })).toEqual(['One', 'Two', 'Three & <four>']);
  });
});

test('check boxes of every kind say whether they are ticked', async () => {
  const control = (checked, properties) =>
    `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="${checked}"/></w14:checkbox></w:sdtPr>
     <w:sdtContent>${run(checked ? '☒' : '☐', properties)}</w:sdtContent></w:sdt>`;
  const field = `<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>
    <w:r><w:instrText> FORMCHECKBOX </w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`;
  const boxes = [
    control(1),
    control(0),
    field,
    run('þ', '<w:rFonts w:ascii="Wingdings"/>'),
    run('£', '<w:rFonts w:ascii="Wingdings 2"/>'),
    control(1, VANISH),
  ];
  const body = boxes.map((box) => paragraph(box + run(' Dinner'))).join('');
  expect(await lines(body)).toEqual(['☒ Dinner', '☐ Dinner', '☒ Dinner', '☑ Dinner', '☐ Dinner', 'Dinner']);
});

describe('numbers', () => {
  const level = (at, format, text, more = '') =>
    `<w:lvl w:ilvl="${at}">${more}${set('start', 1)}${set('numFmt', format)}${set('lvlText', text)}</w:lvl>`;
  const definition = (id, ...levels) =>
    `<w:abstractNum w:abstractNumId="${id}">${levels.join('')}</w:abstractNum>`;
  const list = (id, of, more = '') => `<w:num w:numId="${id}">${set('abstractNumId', of)}${more}</w:num>`;
  const inList = (id, at = 0) => `<w:numPr>${set('ilvl', at)}${set('numId', id)}</w:numPr>`;
  const item = (text, ...place) => paragraph(text, inList(...place));
  const parts = {
    numbering: [
      definition(1, level(0, 'decimal', '%1.'), level(1, 'lowerLetter', '(%2)')),
      definition(
        2,
        level(0, 'upperRoman', 'Article %1'),
        level(1, 'decimal', '%1.%2', `${set('pStyle', 'Heading2')}<w:isLgl/>`),
      ),
      definition(3, level(0, 'bullet', '•'), level(1, 'bullet', '☐')),
      list(1, 1),
      list(2, 2),
      list(3, 3),
      list(4, 1),
      list(5, 1, `<w:lvlOverride w:ilvl="0">${set('startOverride', 7)}</w:lvlOverride>`),
    ].join(''),
    styles:
      style('paragraph', 'Heading1', `<w:pPr><w:numPr>${set('numId', 2)}</w:numPr></w:pPr>`) +
      style('paragraph', 'Heading2', set('basedOn', 'Heading1')),
  };
  const heading = (text, rank, more = '') => paragraph(text, set('pStyle', `Heading${rank}`) + more);
  const drawnTwice = `<mc:AlternateContent><mc:Choice>${item('B', 1)}</mc:Choice><mc:Fallback>${item('B', 1)}</mc:Fallback></mc:AlternateContent>`;

  test.each([
    [
      'go on after other paragraphs',
      [item('A', 1), paragraph('Why'), item('B', 1), paragraph('How'), item('C', 4)],
      ['1. A', 'Why', '2. B', 'How', '3. C'],
    ],
    [
      'start again at each level',
      [item('A', 1), item('B', 1, 1), item('C', 1, 1), item('D', 1), item('E', 1, 1)],
      ['1. A', '  (a) B', '  (b) C', '2. D', '  (a) E'],
    ],
    ['start where they are set to', [item('A', 1), item('B', 5), item('C', 5)], ['1. A', '7. B', '8. C']],
    [
      'stay in headings',
      [heading('A', 1), heading('B', 2), heading('C', 1, inList(0)), heading('D', 1), heading('E', 2)],
      ['# Article I A', '## 1.1 B', '# C', '# Article II D', '## 2.1 E'],
    ],
    ['are not given to bullets', [item('A', 3), item('B', 3, 1)], ['* A', '  * ☐ B']],
    ['count a text box once', [item('A', 1), drawnTwice, item('C', 1)], ['1. A', '2. B', '3. C']],
    [
      'skip a deleted item',
      [item('A', 1), paragraph('<w:del/>', `${inList(1)}<w:rPr><w:del/></w:rPr>`), item('B', 1)],
      ['1. A', '2. B'],
    ],
  ])('%s', async (_kind, body, expected) => expect(await lines(body.join(''), parts)).toEqual(expected));
});

describe('equations', () => {
  const m = (name, ...content) =>
    `<m:${name}>${content.map((one) => (one.startsWith('<') ? one : `<m:r><m:t>${one}</m:t></m:r>`)).join('')}</m:${name}>`;

  test.each([
    ['fee=120×n', ['fee=1', '20×n']],
    ['1 1/2', ['1', m('f', m('num', '1'), m('den', '2'))]],
    ['(a+b)/30', [m('f', m('num', 'a+b'), m('den', '30'))]],
    ['(1+r)^12', [m('sSup', m('e', m('d', m('e', '1+r'))), m('sup', '12'))]],
    ['√(x+1)', [m('rad', m('deg'), m('e', 'x+1'))]],
    [
      '∑_(i=1)^n p',
      [m('nary', '<m:naryPr><m:chr m:val="∑"/></m:naryPr>', m('sub', 'i=1'), m('sup', 'n'), m('e', 'p'))],
    ],
  ])('%s', async (text, content) =>
    expect(await read(paragraph(run('Pay ') + m('oMath', ...content) + run(' now.')))).toBe(
      `Pay ${text} now.`,
    ),
  );

  test('one that is a picture is named as a loss', async () => {
    const picture = '<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>';
    expect(await readWord(await docxOf(paragraph(run('Pay ') + picture)))).toMatchObject({
      entries: [{ text: 'Pay [an equation that could not be read]' }],
      warnings: [expect.stringMatching(/equations/)],
    });
  });
});

test("a field's text is kept", async () =>
  expect(
    await read(paragraph(`${run('Table ')}<w:fldSimple w:instr="SEQ Table">${run('3')}</w:fldSimple>`)),
  ).toBe('Table 3'));
