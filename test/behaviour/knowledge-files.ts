import { expect, test } from 'vitest';
import { run } from './command.ts';
import { callsOnce, newSession } from './recado.ts';

export function knowledgeFiles(recado) {
  test('adding a file again replaces it, and an answer names its file', async () => {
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
}
