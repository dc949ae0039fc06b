import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '@recado/testing';
import { expect, test } from 'vitest';
import { run } from './command.ts';
import { callsOnce, newSession } from './recado.ts';

export function knowledgeFiles(recado) {
  test.concurrent('adding a file again replaces it, and an answer names its file', async () => {
    const { api, deployment, gemini } = recado;
    const add = (files) => run(deployment, ['knowledge', 'add', ...Object.keys(files)], files);
    const found = async (word) =>
      (await api.search('/v1/apps/shop/knowledge', word)).results.map(({ text }) => text);
    const kept = 'Pergunta;Resposta\nAceitam pix?;Aceitamos.\n';

    await add({
      'faq.csv': `${kept}Brinde?;Um chaveiro.\nEmbrulho?;De celofane.`,
      'faq.csv.md': 'Cadarços avulsos.',
    });
    await api.settled();
    expect(await found('chaveiro')).toHaveLength(1);

    expect((await add({ 'faq.csv': `${kept}Embrulho?;De juta.` })).stdout).toBe(
      'faq.csv: 2 entries, 2 removed\n',
    );
    await api.settled();
    expect([await found('chaveiro'), await found('celofane')]).toEqual([[], []]);
    gemini.script = callsOnce('faq_lookup', { query: 'juta' });
    await api.say(newSession().path, 'como embrulham?');
    expect(JSON.stringify(gemini.asked.at(-1).results)).toMatch(/"source":"faq\.csv#/);

    const removed = await run(deployment, ['knowledge', 'remove', 'faq.csv', 'faq.csv.md']);
    expect(removed.stdout).toBe('faq.csv: 2 entries removed\nfaq.csv.md: 1 entry removed\n');
    await api.settled();
    expect([await found('juta'), await found('cadarços')]).toEqual([[], []]);
  });

  test.concurrent("a folder's files are found by page and heading, and a bad one stops no other", async () => {
    const { api, deployment } = recado;
    const app = unique('hotel');
    const knowledge = (...args) => run(deployment, ['knowledge', ...args, '--app', app]);
    const best = async (words) => (await api.search(`/v1/apps/${app}/knowledge`, words)).results;
    const folder = join(deployment.folder, 'guides');
    cpSync(new URL('../fixtures/knowledge', import.meta.url), folder, { recursive: true });
    mkdirSync(join(folder, 'spa'));
    writeFileSync(join(folder, 'spa/sauna.HTM'), '<h1>Spa</h1><h2>Sauna</h2><p>Bring a towel.');
    writeFileSync(join(folder, 'spa/ru.txt'), Buffer.from('c1e0f1f1e5e9ed', 'hex'));
    for (const name of ['logo.png', '.hidden.md', '~$guide.docx']) writeFileSync(join(folder, name), 'x');

    const added = await knowledge('add', 'guides', '--encoding', 'windows-1251');
    expect(added.code).toBe(1);
    expect(added.stderr).toMatch(/^recado: guides\/locked.pdf: It is locked with a password.*\n$/);
    expect(added.stdout).toContain('guides: left out logo.png\n');
    await api.settled();
    expect(await best('towel')).toMatchObject([
      { docId: 'guides/spa/sauna.HTM', text: 'Spa > Sauna\nBring a towel.' },
    ]);
    expect(await best('бассейн')).toMatchObject([{ docId: 'guides/spa/ru.txt' }]);
    const rates = (await best('438')).sort((a, b) => a.docId.localeCompare(b.docId));
    expect(rates).toMatchObject([
      { docId: 'guides/guide.docx', title: 'Guest guide' },
      { docId: expect.stringMatching(/^guides\/guide.pdf#/), title: 'guides/guide.pdf, page 2' },
    ]);
    for (const { text } of rates)
      expect(text).toMatch(/Guest guide > Rates\n\| Room \| Low season \| High season \|\n/);

    for (const name of ['spa', 'locked.pdf']) rmSync(join(folder, name), { recursive: true });
    expect((await knowledge('add', 'guides/')).stdout).toMatch(
      /kept .*: guides\/spa\/ru.txt, guides\/spa\/sauna.HTM\n$/,
    );
    // A file whose own name ends in "/", as a page's address may, is no folder.
    expect((await knowledge('add', 'guides/guide.docx', '--name', 'guides/')).stdout).toMatch(/: 1 entry\n$/);
    expect((await knowledge('remove', 'guides/')).stdout).toBe('guides/: 1 entry removed\n');
    expect((await knowledge('remove', 'guides/')).stdout).toBe('guides/: 5 entries removed\n');
  });
}
