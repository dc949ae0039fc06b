import { readFileSync } from 'node:fs';
import { unique } from '@recado/testing';
import { expect, test } from 'vitest';
import { createClient } from '../../dist/index.js';
import { run } from './command.ts';

const fixture = (name) => readFileSync(new URL(`../fixtures/knowledge/${name}`, import.meta.url));
const WORD = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';

export function knowledgeUploads(recado) {
  function newBase() {
    const app = unique('hotel');
    const client = createClient({ url: recado.api.url, key: recado.api.key });
    return {
      app,
      knowledge: client.knowledge,
      upload: (docId, data, mimeType) => client.knowledge.upload(app, docId, { data, mimeType }),
      async found(words) {
        await recado.api.settled();
        return (await client.searchKnowledge(app, words)).results;
      },
    };
  }

  test.concurrent('each kind of file is read by its content type, read back, and found', async () => {
    const { app, knowledge, upload, found } = newBase();
    await Promise.all([
      upload('pdf', fixture('guide.pdf'), 'application/pdf'),
      upload('word', fixture('guide.docx'), WORD),
      upload('page', '<title>Spa</title><script>secret()</script><p>Bring a towel.', 'text/html'),
      upload('ru', Buffer.from('c1e0f1f1e5e9ed', 'hex'), 'text/markdown; charset=windows-1251'),
    ]);

    expect(await knowledge.get(app, 'page')).toEqual({ title: 'Spa', text: 'Bring a towel.' });
    expect(await knowledge.get(app, 'ru')).toEqual({ title: '', text: 'Бассейн' });
    expect((await found('438')).map(({ docId, text }) => [docId, text.split('\n')[0]]).sort()).toEqual([
      ['pdf', 'pdf > page 2 > Guest guide > Rates'],
      ['word', 'Guest guide > Rates'],
    ]);
    const { requestBody } = (await recado.api.get('/openapi.json')).paths['/v1/apps/{app}/knowledge/{docId}']
      .put;
    expect(requestBody.content).toMatchObject({
      'application/json': { schema: { required: ['text'] } },
      [WORD]: { schema: { format: 'binary' } },
    });
  });

  test.concurrent("a CSV is one document with a passage for each row, and replaces the command's entries", async () => {
    const { app, knowledge, upload, found } = newBase();
    await run(recado.deployment, ['knowledge', 'add', 'uploaded.csv', '--app', app], {
      'uploaded.csv': 'Pergunta;Resposta\nBrinde?;Um chaveiro.\nEmbrulho?;De celofane.',
    });
    await knowledge.put(app, 'uploaded.csv#mine', { text: 'Cadarços.' });
    expect(await knowledge.list(app)).toHaveLength(3);

    const csv = 'Pergunta;Resposta;Autor\nAceitam pix?;Aceitamos.;x\nEmbrulho?;De juta.;y';
    expect(await upload('uploaded.csv', csv)).toEqual({ warnings: ['left out the columns Autor'] });
    expect(await knowledge.list(app, 'uploaded')).toEqual(['uploaded.csv', 'uploaded.csv#mine']);
    expect(await knowledge.get(app, 'uploaded.csv')).toEqual({
      title: 'uploaded.csv',
      text: '# Aceitam pix?\n\nAceitamos.\n\n# Embrulho?\n\nDe juta.',
    });
    expect((await found('juta'))[0]).toMatchObject({
      docId: 'uploaded.csv',
      text: 'uploaded.csv > Embrulho?\nDe juta.',
    });
    expect(await found('chaveiro')).toEqual([]);

    await knowledge.delete(app, 'uploaded.csv');
    expect(await found('juta')).toEqual([]);
    await expect(knowledge.get(app, 'uploaded.csv')).rejects.toMatchObject({ status: 404 });
  });

  test.concurrent('a bad file is refused by name and cause, and replaces nothing', async () => {
    const { app, knowledge, upload } = newBase();
    await knowledge.put(app, 'rules', { title: 'Rules', text: 'No smoking.' });
    for (const [data, type, status, cause] of [
      [fixture('locked.pdf'), 'application/pdf', 400, 'It is locked with a password'],
      [fixture('guide.pdf'), 'text/csv', 400, 'This seems to be'],
      ['question,answer\n"Open?,Yes', 'text/csv', 400, 'The CSV is broken'],
      ['', 'text/markdown', 400, 'There is nothing in it'],
      ['Yes.', 'text/plain; charset=klingon', 400, 'There is no encoding "klingon"'],
      ['x', 'image/png', 415, 'There is no reader for image/png'],
    ])
      await expect(upload('rules', data, type)).rejects.toMatchObject({
        status,
        message: expect.stringContaining(`rules: ${cause}`),
      });
    await expect(upload('x'.repeat(256), 'Yes.', 'text/plain')).rejects.toThrow(/path\.docId/);
    expect(await knowledge.get(app, 'rules')).toEqual({ title: 'Rules', text: 'No smoking.' });
  });
}
