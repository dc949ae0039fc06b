import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeJson, decodeSessions, encodeJson, readSessions } from '@recado/contracts';
import { toDocuments } from '@recado/readers/documents';
import { readKnowledge } from '@recado/readers/knowledge';
import { arbitrary } from '@recado/testing';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { afterAll, describe, expect, test } from 'vitest';
import { describeFileError } from '../src/files/errors.ts';
import { sessionsIn } from '../src/files/sessions.ts';

describe('session files', () => {
  const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  async function streamed(content, encoding) {
    writeFileSync(join(folder, 'file'), content);
    const sessions = [];
    for await (const { head, pieces } of sessionsIn(join(folder, 'file'), encoding))
      sessions.push({ ...head, events: pieces.flatMap(({ read }) => decodeJson(read())) });
    return sessions;
  }

  const event = (n) => ({
    author: 'user',
    id: `e${n}`,
    output: [12345678901234567891n, 'ação \ud83d', { events: [1] }],
  });
  const session = (id) => ({ state: { events: [1], messages: [2] }, events: [event(1), event(2)], id });
  const lines = (...values) => values.map((value) => `${encodeJson(value)}\r\n\r\n`).join('');

  test.each([
    ['a session', encodeJson(session('a')), 1],
    ['an export', encodeJson({ sessions: [session('a'), { id: 'b', events: [] }] }), 2],
    ['an empty export', '{"sessions":[]}', 0],
    ['a list of sessions', encodeJson([session('a'), session('b')]), 2],
    ['lines of sessions', lines(session('a'), session('b')), 2],
    ['lines of events', lines(event(1), event(2)), 1],
    ['a long list of events', encodeJson(Array.from({ length: 1_200 }, (_, n) => event(n))), 1],
  ])('%s streams as it is read whole', async (_name, text, count) => {
    const whole = readSessions(decodeSessions(text));
    expect(whole).toHaveLength(count);
    for (const encoding of ['utf-8', 'utf-16le', 'utf-16be'])
      expect(await streamed(iconv.encode(text, encoding, { addBOM: true }))).toEqual(whole);
  });

  test('a file that is not Unicode is read in the encoding that is named, and in no other', async () => {
    const events = [{ author: 'user', id: '1', output: 'Завтрак до десяти' }];
    const bytes = iconv.encode(encodeJson(events), 'windows-1251');
    expect((await streamed(bytes, 'windows-1251'))[0].events).toEqual(events);
    await expect(streamed(bytes).catch(describeFileError)).resolves.toMatch(/--encoding/);
    await expect(streamed(bytes, 'utf-8')).rejects.toThrow(/is not utf-8/);
  });

  test('any event streams unchanged', () =>
    fc.assert(
      fc.asyncProperty(fc.array(arbitrary.event, { minLength: 1 }), async (events) => {
        expect((await streamed(encodeJson(events)))[0].events).toEqual(decodeJson(encodeJson(events)));
      }),
      { seed: 1, numRuns: 40 },
    ));

  test.each([
    ['', /empty/],
    ['[]', /an empty list/],
    ['a,b\n1,2', /CSV/],
    [Buffer.from('a,é\n1,2', 'latin1'), /CSV/],
    ['{"openapi":"3.1.0","tags":[1]}', /OpenAPI/],
    ['{"events":[{"author":"a","id":"1"}', /ends in the middle/],
    ['{"id":"s",\n"events":[,]}', /Line 2 is not valid JSON/],
  ])('%j is refused', (text, reason) => expect(streamed(text)).rejects.toThrow(reason));
});

describe('knowledge files', () => {
  const entries = [
    { title: 'Qual é o preço?', text: 'São 5 €; ou “10”, com\nfrete.' },
    { title: 'Há troca?', text: 'Sim.' },
  ];
  const table = (header, by) =>
    `${header}\r\nQual é o preço?${by}"São 5 €; ou “10”, com\r\nfrete."\r\nHá troca?${by}Sim.\r\n`;
  const read = (name, content, encoding) => readKnowledge(name, Buffer.from(content), encoding);
  const documents = (name, content) => toDocuments(name, read(name, content).entries);

  test.each([
    ['commas', 'a.csv', table('question,answer', ',')],
    ['semicolons', 'a.CSV', table('Dúvida;Resposta', ';')],
    ['a BOM and a sep line', 'a.csv', `\ufeffsep=;\r\n${table('"Pregunta";"Respuesta"', ';')}`],
    [
      'Unicode text',
      'a.txt',
      iconv.encode(table('PERGUNTAS\tRESPOSTAS', '\t'), 'utf-16le', { addBOM: true }),
    ],
    [
      'title and blank rows',
      'a.csv',
      `Perguntas, respostas e mais;\n;\n\n${table('Pergunta;Resposta', ';')};\n`,
    ],
    ['no header', 'a.csv', table('', ';')],
    [
      'JSON',
      'a.json',
      JSON.stringify({ faq: entries.map(({ title, text }) => ({ pergunta: title, resposta: text })) }),
    ],
    ['JSON Lines', 'a.jsonl', entries.map((entry) => JSON.stringify(entry)).join('\n')],
    ['a JSON map', 'a.json', JSON.stringify(Object.fromEntries(entries.map(Object.values)))],
  ])('%s', (_kind, name, content) => expect(read(name, content)).toEqual({ entries, warnings: [] }));

  test('what is left out is named', () => {
    expect(read('a.csv', 'Question ID,Answer,Question\n1,Yes,Open?\n2,,Closed?')).toEqual({
      entries: [{ title: 'Open?', text: 'Yes' }],
      warnings: ['left out the columns Question ID', 'left out rows with no answer, on line 3'],
    });
  });

  test('Markdown takes its title from its heading, and a long text is cut into documents', () => {
    expect(read('a.md', '# Trocas\r\nEm 30 dias.').entries).toEqual([
      { title: 'Trocas', text: '# Trocas\nEm 30 dias.' },
    ]);
    const sizes = [
      ...documents(
        'a.txt',
        Array.from({ length: 100_000 }, (_, n) => `${n} frase.`.padStart(11)).join(''),
      ).values(),
    ].map(({ text }) => text.length);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(1_000_000);
    expect(sizes.reduce((sum, size) => sum + size)).toBeGreaterThan(1_099_000);
  });

  test.each([
    ['a.csv', 'sku,price\n1,2', /No row names the columns/],
    ['a.csv', 'question,answer\nOpen?,Yes, at nine', /Line 2 has more cells/],
    ['a.csv', 'question,answer\nOpen?,"Yes\nShut?,No', /broken after line 1/],
    ['a.xlsx', 'PK\x03\x04\0', /Office file/],
    ['a.md', ' \n', /nothing in it/],
  ])('%s with %j is refused', (name, content, reason) =>
    expect(() => documents(name, content)).toThrow(reason),
  );

  test('ids are those that files have always had', () => {
    expect([...documents('a.md', '# Trocas\nEm 30 dias.').keys()]).toEqual(['a.md']);
    expect([...documents('a.csv', table('question,answer', ',')).keys()]).toEqual([
      'a.csv#2af61a9288e7',
      'a.csv#58884a3e421d',
    ]);
    expect(() => documents(`${'long/'.repeat(51)}a.md`, 'Text')).toThrow(/255 characters/);
  });

  describe('encodings', () => {
    test('Windows-1252 is the default, and is said to be', () => {
      expect(read('a.csv', iconv.encode(table('Dúvida;Resposta', ';'), 'windows-1252'))).toEqual({
        entries,
        warnings: [expect.stringContaining('Windows-1252')],
      });
    });

    test.each([
      'A MAÇÃ, a “IRMÃ” e as AÇÕES… custam 5 €; 1º andar, 20 m².',
      'Café',
      'It’s £5',
      '¿Mañana? ¡Sí! L’hôtel où l’œuf est créé — « déjà » ‹ ici ›.',
      'Größe „süß“ ‚ja‘; hääyö, Škoda™, 5‰.',
    ])('%j reads as Windows-1252', (text) =>
      expect(read('a.txt', iconv.encode(text, 'windows-1252')).entries[0].text).toBe(text),
    );

    test.each([
      ['macintosh', 'O café é até às dez.'],
      ['macroman', 'Não há promoção.'],
      ['windows-1251', 'Завтрак до десяти.'],
      ['koi8-r', 'Завтрак до десяти.'],
      ['shift_jis', '朝食は十時までです'],
      ['gbk', '早餐供应到十点钟'],
    ])('%s is refused until it is named', (encoding, words) => {
      const text = `Hotel\n${words}`;
      expect(() => read('a.txt', iconv.encode(text, encoding))).toThrow(/Line 2 is not UTF-8.*--encoding/);
      expect(read('a.txt', iconv.encode(text, encoding), encoding)).toEqual({
        entries: [{ text }],
        warnings: [],
      });
      expect(read('a.txt', text, encoding).entries).toEqual([{ text }]);
    });

    test.each(['utf-8', 'utf-16le', 'utf-16be'])(
      '%s with a byte order mark overrides --encoding',
      (encoding) =>
        expect(read('a.txt', iconv.encode('早 é', encoding, { addBOM: true }), 'koi8-r')).toEqual({
          entries: [{ text: '早 é' }],
          warnings: [],
        }),
    );

    test.each(['utf-8', 'windows-1252'])(
      '%s is found from one accent at the end of a large file',
      (encoding) => {
        const text = `${'Plain words.\n'.repeat(30_000)}Um café.`;
        expect(read('a.txt', iconv.encode(text, encoding)).entries[0].text.slice(-8)).toBe('Um café.');
      },
    );

    test.each(['BMW à venda', 'KEY=a+b-c', 'A lost \ufffd letter'])('%j reads as UTF-8', (text) =>
      expect(read('a.txt', text)).toEqual({ entries: [{ text }], warnings: [] }),
    );

    test.each([
      ['with a byte order mark', '\ufeff', undefined],
      ['that is named', '', 'utf-8'],
      ['with neither', '', undefined],
    ])('a stray byte in UTF-8 %s is refused by its line', (_name, mark, encoding) => {
      const bytes = Buffer.concat([
        Buffer.from(`${mark}Café\r\naté\r\nàs `),
        Buffer.from([0x96]),
        Buffer.from(' dez'),
      ]);
      expect(() => read('a.md', bytes, encoding)).toThrow(/Line 3 is not UTF-8/i);
    });
  });

  test.each([
    ['--- \ntitle: Trocas\n---  \n', 'Trocas'],
    ['\ufeff---\r\nlast-updated: 2027-01-02\r\nTitle: "Trocas: \\"já\\""\r\n---\r\n', 'Trocas: "já"'],
    [
      '---\n# a comment\ntitle: >-\n  Trocas e\n  devoluções\nseo:\n  title: Other\n...\n',
      'Trocas e devoluções',
    ],
    ['---\ntitle: Trocas: um guia\ntags: [a]\n---\n', 'Trocas: um guia'],
    ['---\ntitle: 2027.10 # the edition\n---\n', '2027.10'],
    ['---\ntitle:\ndraft: no\n---\n', undefined],
    ['---\n---\n', undefined],
  ])('the front matter %j gives the title %j, and is left out', (matter, title) =>
    expect(read('a.md', `${matter}Em 30 dias.`).entries).toEqual([{ title, text: 'Em 30 dias.' }]),
  );

  test.each([
    ['a.md', '---\nPlease note: we close at ten.\n---\nMore.'],
    ['a.md', 'import duties are paid by you\n\nexport is free. <!-- never closed'],
    [
      'a.mdx',
      "We also\nimport wine.\n\n```js\n\nimport a from 'a'\n<!-- shown -->\n```\n\nType `{/* this */}`.",
    ],
    ['a.txt', 'A <!-- plain --> text.'],
  ])('%s keeps all of %j', (name, text) => expect(read(name, text).entries[0].text).toBe(text));

  test.each([
    ['a.md', "import Tabs from '@theme/Tabs';\n\n<!-- a\ndraft -->\n<style>\np {}\n</style>\n"],
    [
      'a.mdx',
      "import {\n  A,\n} from './a'\nimport './a.css'\n\nexport const meta = {\n  a: 1,\n\n  b: 2,\n}\n\n{/* draft */}\n",
    ],
  ])('%s leaves out %j', (name, hidden) =>
    expect(read(name, `${hidden}\n# Trocas\nEm 30 dias.`).entries).toEqual([
      { title: 'Trocas', text: '# Trocas\nEm 30 dias.' },
    ]),
  );
});
