import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeJson, decodeSessions, encodeJson, readSessions } from '@recado/contracts';
import { arbitrary } from '@recado/testing';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { afterAll, describe, expect, test } from 'vitest';
import { readKnowledge } from '../src/files/knowledge.ts';
import { sessionsIn } from '../src/files/sessions.ts';

describe('session files', () => {
  const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  async function streamed(content) {
    writeFileSync(join(folder, 'file'), content);
    const sessions = [];
    for await (const { head, pieces } of sessionsIn(join(folder, 'file')))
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
    for (const encoding of ['utf-8', 'utf-16le'])
      expect(await streamed(iconv.encode(text, encoding, { addBOM: true }))).toEqual(whole);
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
  const read = (name, content) => readKnowledge(name, Buffer.from(content));

  test.each([
    ['commas', 'a.csv', table('question,answer', ',')],
    ['semicolons in Windows-1252', 'a.CSV', iconv.encode(table('Dúvida;Resposta', ';'), 'windows-1252')],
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
  ])('%s', (_kind, name, content) => expect(read(name, content)).toEqual({ entries, notes: [] }));

  test('what is left out is named', () => {
    expect(read('a.csv', 'Question ID,Answer,Question\n1,Yes,Open?\n2,,Closed?')).toEqual({
      entries: [{ title: 'Open?', text: 'Yes' }],
      notes: ['left out the columns Question ID', 'left out rows with no answer, on line 3'],
    });
  });

  test('Markdown takes its title from its heading, and a long text is cut into documents', () => {
    expect(read('a.md', '# Trocas\r\nEm 30 dias.').entries).toEqual([
      { title: 'Trocas', text: '# Trocas\nEm 30 dias.' },
    ]);
    const sizes = read('a.txt', 'Uma frase. '.repeat(100_000)).entries.map(({ text }) => text.length);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(1_000_000);
    expect(sizes.reduce((sum, size) => sum + size)).toBeGreaterThan(1_099_000);
  });

  test.each([
    ['a.csv', 'sku,price\n1,2', /No row names the columns/],
    ['a.csv', 'question,answer\nOpen?,Yes, at nine', /Line 2 has more cells/],
    ['a.csv', 'question,answer\nOpen?,"Yes\nShut?,No', /broken after line 1/],
    ['a.xlsx', 'PK\x03\x04\0', /Office file/],
    ['a.md', ' \n', /nothing in it/],
  ])('%s with %j is refused', (name, content, reason) => expect(() => read(name, content)).toThrow(reason));
});
