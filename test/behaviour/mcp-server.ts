import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { until } from '@recado/testing';
import { expect, onTestFinished, test } from 'vitest';
import { callsOnce, lastPrompt, newSession } from './recado.ts';

const INFO = { name: 'test', version: '1' };
const CLIENTS = {
  2026: () => [
    new Client(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    StreamableHTTPClientTransport,
  ],
  2025: () => [new OlderClient(INFO), OlderTransport],
};

export function mcpServer(recado) {
  async function connect({ userPath }, revision = 2026, key = recado.api.key) {
    const [client, Transport] = CLIENTS[revision]();
    const requestInit = { headers: { authorization: `Bearer ${key}` } };
    const transport = new Transport(new URL(`${recado.api.url}${userPath}/mcp`), { requestInit });
    await client.connect(transport);
    onTestFinished(() => client.close());
    const use = async (name, args) =>
      JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
    const found = async (query) => (await use('search_memory', { query })).memories.map(({ text }) => text);
    return { client, transport, use, found };
  }

  test.each(Object.keys(CLIENTS))(
    'a client of %s searches and remembers, with no session to keep',
    async (revision) => {
      const session = newSession();
      recado.gemini.script = callsOnce('busca_produtos_tool', { query: 'tênis' });
      await recado.api.say(session.path, 'me mostre');
      await recado.api.finish(session.path);
      const { client, transport, use, found } = await connect(session, revision);

      expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
        'search_memory',
        'remember',
        'search_knowledge',
      ]);
      expect(transport.sessionId).toBeUndefined();
      expect((await found('palmilha'))[0]).toContain('cortiça');
      expect((await use('search_knowledge', { query: 'horário' })).results[0]).toMatchObject({
        docId: 'horario',
      });
      await use('remember', { text: 'Is allergic to walnuts' });
      await until('it is found', async () => (await found('walnuts')).includes('Is allergic to walnuts'));
      expect(await (await connect(newSession(), revision)).found('walnuts')).toEqual([]);
    },
  );

  test('what is remembered is kept once, reaches the agent, is exported, and can be forgotten and kept anew', async () => {
    const session = newSession();
    const { use, found } = await connect(session);
    const fact = { text: 'Has a parrot named Pistachio' };
    const { sessionId } = await use('remember', fact);
    await use('remember', fact);
    await recado.api.request('PUT', `${session.userPath}/profile/diet`, { text: 'Is vegan' });
    await recado.api.settled();

    expect(await use('search_memory', { query: 'parrot' })).toMatchObject({
      memories: [{ ...fact, sessionId }],
      profile: [{ text: 'Is vegan' }],
    });
    expect((await recado.api.get(`${session.userPath}/export`)).sessions).toMatchObject([
      { events: [{ content: { parts: [fact] } }] },
    ]);
    await recado.api.say(session.path, 'what is my parrot named?');
    expect(lastPrompt(recado)).toContain('Pistachio');

    await recado.api.request('DELETE', `${session.memory}/${sessionId}`);
    await recado.api.settled();
    expect(await found('Pistachio')).toEqual([]);
    await use('remember', fact);
    await until('it is back', async () => (await found('Pistachio')).length === 1);
  });

  test('bad arguments, a wrong key and an unknown app are refused with their cause', async () => {
    const session = newSession();
    const { client } = await connect(session);
    expect(await client.callTool({ name: 'remember', arguments: { text: ' ' } })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('must not be blank') }],
    });
    await expect(connect(session, 2025, 'wrong')).rejects.toThrow(/Bearer KEY/);
    await expect(connect(newSession({ app: 'nope' }), 2025)).rejects.toThrow(/no app named/);
    const statusOf = async (method, body) =>
      (
        await recado.api.request(method, `${session.userPath}/mcp`, body, {
          accept: 'application/json, text/event-stream',
        })
      ).status;
    expect([await statusOf('GET'), await statusOf('POST'), await statusOf('POST', { jsonrpc: 3 })]).toEqual([
      405, 415, 400,
    ]);
  });
}
