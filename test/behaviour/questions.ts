// Which questions the Knowledge page lists. The apps are shared, so each test asks with a word of its own.
import { Api, call, RecadoProcess, say, unique, until } from '@recado/testing';
import { beforeAll, expect, test } from 'vitest';
import { dashboardUrl } from '../browser/operator.ts';
import { run } from './command.ts';
import { callsOnce, newSession } from './recado.ts';
import { team } from './sub-agents.ts';
import { hearing, voiceNote } from './voice.ts';

const newWord = () => unique('w').replace('_', '');
const looksUp = callsOnce('faq_lookup', { query: 'zyzzyva' }, 'I do not know.');

export function questions(recado, mode) {
  let dashboard: Api;
  beforeAll(async () => {
    // Separate workers have no dashboard among them.
    const own =
      mode === 'real servers'
        ? new RecadoProcess(['serve', 'dashboard'], recado.deployment.settings)
        : undefined;
    const url = await until('the dashboard is served', () =>
      dashboardUrl(own ? { deployment: { logs: own.stdout } } : recado),
    );
    dashboard = new Api(url, 'admin-key');
    return () => own?.kill();
  });
  const post = (session, path, body) => recado.api.request('POST', `${session.path}/${path}`, body);
  const rate = (session, id, score) => post(session, `messages/${id}/feedback`, { score });
  const guest = () => newSession({ app: 'hotel' });

  /** The groups in which this user asked. */
  async function listed({ app, user }) {
    const own = [];
    for (let offset = 0, total = 1; offset < total; ) {
      const page = await dashboard.get(`/api/knowledge/questions?app=${app}&offset=${offset}`);
      own.push(...page.groups.filter(({ wordings }) => wordings.some((one) => one.user === user)));
      [offset, total] = [offset + page.perPage, page.total];
    }
    return own;
  }
  const textsOf = async (session) => (await listed(session)).map(({ wordings }) => wordings[0].text);

  test.concurrent('like questions are one group with what a person replied, until an answer is saved', async () => {
    const [first, second, word] = [guest(), guest(), newWord()];
    recado.gemini.script = looksUp;
    await recado.api.say(first.path, `Is there a ${word}?`, 'm');
    recado.gemini.script = () => call('handoff');
    await recado.api.say(second.path, `Hi, do you have a ${word}`);
    await recado.api.say(second.path, 'Written during the hand-off', 'during');
    await rate(second, 'during', -1);
    for (const text of ['One moment.', 'Yes, upstairs.']) await post(second, 'replies?wait=60', { text });
    await until('the replies are shown', async () =>
      (await listed(second))[0].replies[0]?.includes('upstairs'),
    );
    await post(second, 'handback');
    recado.gemini.script = () => say('ok');
    await recado.api.say(second.path, 'Another matter');
    await post(second, 'replies?wait=60', { text: 'About that other matter.' });
    await recado.api.settled();

    const groups = await listed(second);
    expect(groups).toMatchObject([
      {
        users: 2,
        causes: { foundNothing: 1, handedOff: 1, ratedDown: 0 },
        replies: ['One moment.\n\nYes, upstairs.'],
      },
    ]);
    // Keys are of no use in another app.
    await dashboard.request('POST', '/api/knowledge/dismiss', { app: 'shop', keys: groups[0].keys });
    const answer = { app: 'hotel', docId: word, title: word, text: 'Upstairs.', answers: groups[0].keys };
    expect((await dashboard.request('POST', '/api/knowledge/save', { ...answer, version: 7 })).status).toBe(
      409,
    );
    expect(await listed(first)).toHaveLength(1);

    await dashboard.request('POST', '/api/knowledge/save', answer);
    expect(await recado.api.get(`/v1/apps/hotel/knowledge/${word}`)).toEqual({
      title: word,
      text: 'Upstairs.',
    });
    await rate(first, 'm', -1);
    expect(await listed(first)).toEqual([]);
    await recado.api.request('DELETE', `/v1/apps/hotel/knowledge/${word}`);
  });

  test.concurrent('a lookup that finds something at its second try leaves no question, and a thumbs-down does until it is taken back', async () => {
    const [session, word] = [newSession({ app: 'inn' }), newWord()];
    recado.gemini.script = ({ results }) =>
      results.length < 2
        ? call('faq_lookup', { query: results.length ? 'horário' : 'zyzzyva' })
        : say('Às nove.');
    await recado.api.settled();
    await recado.api.say(session.path, word, 'm');
    expect(recado.gemini.asked.at(-1).results.map(({ results }) => results.length)).toEqual([0, 1]);
    expect(await listed(session)).toEqual([]);

    await Promise.all([rate(session, 'm', -1), rate(session, 'm', -1)]);
    expect(await listed(session)).toMatchObject([
      { causes: { ratedDown: 1 }, wordings: [{ text: word, count: 1 }] },
    ]);
    await rate(session, 'm', 1);
    expect(await listed(session)).toEqual([]);
  });

  test.concurrent.each([
    ['an empty lookup', looksUp],
    ['a thumbs-down', () => say('ok')],
  ])(
    "after %s, a burst with a voice note is one question, in the user's own words",
    async (cause, answers) => {
      const [session, word] = [newSession({ app: 'listening' }), newWord()];
      recado.gemini.script = hearing(async (asked) => {
        if (asked.message !== 'Hello') return answers(asked);
        await post(session, 'messages', { id: 'spoken', parts: [{ text: '[Forwarded]' }, voiceNote(word)] });
        await until(
          'the agent has it',
          async () => (await recado.api.get('/v1/status')).services.ingest.backlog === 0,
        );
        return say('A draft');
      });
      await recado.api.say(session.path, 'Hello');
      expect((await recado.api.get(`${session.path}/messages/spoken?wait=30`)).status).toBe('merged');
      if (cause === 'a thumbs-down') await rate(session, 'spoken', -1);
      expect(await textsOf(session)).toEqual([`Hello\n${word}`]);
    },
  );

  test.concurrent("a sub-agent's lookup lists the user's words, and a trigger's lists nothing", async () => {
    const [session, word] = [guest(), newWord()];
    recado.gemini.script = team(callsOnce('clerk', { request: 'Look it up' }), looksUp);
    await recado.api.say(session.path, word);
    await post(session, 'triggers?wait=60', { id: 't', text: 'Remind them' });
    expect((await rate(session, 't', -1)).status).toBe(204);
    expect(await textsOf(session)).toEqual([word]);
  });

  test.concurrent('a message that a hook asked to forget is not listed', async () => {
    const session = newSession({ app: 'gated' });
    await recado.api.say(session.path, 'Is card 4111 fine?', 'm');
    expect((await rate(session, 'm', -1)).status).toBe(204);
    expect(await listed(session)).toEqual([]);
  });

  test.concurrent('questions are exported, deleted with their session, and erased with their user', async () => {
    const [kept, words] = [guest(), [newWord(), newWord()]];
    const deleted = newSession({ app: 'hotel', user: kept.user });
    recado.gemini.script = looksUp;
    await recado.api.say(kept.path, words[0]);
    await recado.api.say(deleted.path, `${words[1]}\0`);
    expect((await recado.api.get(`${kept.userPath}/export`)).questions).toMatchObject([
      { sessionId: kept.id, text: words[0], foundNothing: true, handedOff: false, ratedDown: false },
      { sessionId: deleted.id },
    ]);

    await recado.api.request('DELETE', deleted.path);
    expect(await textsOf(kept)).toEqual([words[0]]);
    await recado.api.request('DELETE', kept.userPath);
    expect(await listed(kept)).toEqual([]);
  });

  test('a failed turn is listed by its retry, once, and a replay brings no dismissed question back', async () => {
    const [session, word] = [guest(), newWord()];
    recado.gemini.script = (asked) => (asked.results.length > 0 ? { status: 403 } : looksUp(asked));
    expect((await recado.api.say(session.path, word, 'm')).status).toBe('failed');
    expect(await listed(session)).toEqual([]);

    recado.gemini.script = looksUp;
    const retry = (await post(session, 'messages/m/retry?wait=60')).body;
    await rate(session, retry.id, -1);
    const groups = await listed(session);
    expect(groups).toMatchObject([
      { causes: { foundNothing: 1, ratedDown: 1 }, wordings: [{ text: word, count: 1 }] },
    ]);

    await dashboard.request('POST', '/api/knowledge/dismiss', { app: 'hotel', keys: groups[0].keys });
    expect((await run(recado.deployment, ['replay', 'ingest', '--session', session.id])).code).toBe(0);
    await recado.api.settled();
    expect(await listed(session)).toEqual([]);
  });
}
