import { expect, test } from 'vitest';
import { newSession, textEvent } from './recado.ts';

export function searching(recado) {
  async function remember(session, ...events) {
    expect((await recado.api.request('POST', session.memory, { id: session.id, events })).status).toBe(202);
    return recado.api.settled();
  }
  const found = async (session, query) => (await recado.api.search(session.memory, query)).memories;
  const texts = async (session, query) => (await found(session, query)).map(({ text }) => text);

  test.concurrent('a newer fact comes first, with its date, author and source, and the older one stays', async () => {
    const session = newSession();
    const [january, june] = ['2025-01-10T12:00:00.000Z', '2025-06-10T12:00:00.000Z'];
    const said = (text, date) => textEvent(text, { id: text, timestamp: Date.parse(date) / 1000 });
    await remember(session, said('I wear size 42', june), said('I wear size 40', january));

    expect(await found(session, 'size')).toMatchObject([
      { eventId: 'I wear size 42', timestamp: june, author: 'user', sessionId: session.id },
      { eventId: 'I wear size 40', timestamp: january },
    ]);
  });

  test.concurrent('any script is found, the exact sentence first, and no text is search syntax', async () => {
    const session = newSession();
    const said = [
      '我想买Nike鞋',
      'чёрные кроссовки',
      'pedido AB-1234',
      'I write c++',
      `100% "sure" (a_b) \\ O'Neil -x*`,
    ];
    await remember(session, ...said.map((text) => textEvent(text)));

    for (const [index, query] of ['鞋', 'черный', 'ab1234', 'C++', '"sure'].entries()) {
      expect((await texts(session, query))[0]).toBe(said[index]);
      expect((await texts(session, said[index]))[0]).toBe(said[index]);
    }
    for (const query of ['%', '_', '*', '\\', "' OR ''='", '+(-', '?', '$9', 'zz\0zz', 'z '.repeat(3_000)])
      expect(await texts(session, query)).toEqual([]);
  });

  test.concurrent('the longest ids are kept whole, and ids that differ in accent or case stay apart', async () => {
    const [app, id] = ['😀', 'é'].map((letter) => letter.repeat(255));
    const sessions = ['e', 'é', 'E'].map((last) => newSession({ app, id, user: '😀'.repeat(254) + last }));
    await Promise.all(sessions.map((session, n) => remember(session, textEvent(`senha ${n}`))));

    for (const [n, session] of sessions.entries())
      expect(await found(session, 'senha')).toMatchObject([{ text: `senha ${n}`, sessionId: id }]);
  });

  test.concurrent('a large result is chunked, each hit has its call, and the limit holds', async () => {
    const session = newSession();
    const rows = Array.from({ length: 60 }, (_, n) => ({ sku: `item${n}`, note: 'couro '.repeat(150) }));
    const response = { rows, image: 'QUJD'.repeat(150_000) };
    const step = (part) => textEvent('', { author: 'shop', content: { parts: [part] } });
    await remember(
      session,
      step({ functionCall: { name: 'stock', args: { store: 'Recife' } } }),
      step({ functionResponse: { name: 'stock', response } }),
      ...['couro', 'de couro', ' '].map((text) => textEvent(text)),
    );

    const [hit] = await found(session, 'item59');
    expect(hit.text).toMatch(/^stock\(store: Recife\)\n.*item59.{0,1200}$/s);
    expect(hit.content.parts[0].functionResponse.response).toEqual(response);
    expect(await found(session, 'couro')).toHaveLength(3);
    expect((await recado.api.get(`${session.memory}?q=couro&limit=2`)).memories).toHaveLength(2);
  });

  test.concurrent('numbers, keys and names are found however they are written', async () => {
    const session = newSession();
    const tracked = { functionResponse: { name: 'track', response: { trackingCode: 'BR1', total: 1299.9 } } };
    await remember(session, textEvent('', { content: { parts: [tracked] } }));
    const said = ['(11) 91234-5678', 'up to 1,000', 'the IT department', 'the sales department'];
    for (const text of said) await remember({ ...session, id: text }, textEvent(text));

    for (const [index, query] of ['11912345678', '1000', 'IT department'].entries())
      expect((await texts(session, query))[0]).toBe(said[index]);
    for (const query of ['tracking code', 'R$ 1.299,90'])
      expect((await texts(session, query))[0]).toContain('BR1');
  });

  test('real vectors do not help while the embedder is down for the query, and the answer says so', async () => {
    const session = newSession();
    await remember(session, textEvent('red shoes'));
    recado.gemini.embedder = () => 400;
    expect(await recado.api.search(session.memory, 'shoes')).toMatchObject({
      mode: 'keyword',
      memories: [{ text: 'red shoes' }],
    });
  });
}
