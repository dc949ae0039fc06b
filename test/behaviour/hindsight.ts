import { Api, call, say } from '@recado/testing';
import { expect, test } from 'vitest';
import { dashboardUrl } from '../browser/operator.ts';
import { guestOf } from './profile.ts';
import { newSession, obeys, order } from './recado.ts';

export function hindsight(recado, mode) {
  /** What the dashboard says of each model call in a session, and what the model was really sent. */
  async function prompts({ app, user, id, path }) {
    const dashboard = new Api(dashboardUrl(recado), 'admin-key');
    const { events } = await recado.api.get(path);
    const ofCalls = events.filter(({ customMetadata }) => customMetadata?.recado.preamble);
    const shown = await Promise.all(
      ofCalls.map(({ id: eventId }) =>
        dashboard.get(`/api/prompt?${new URLSearchParams({ app, user, session: id, eventId })}`),
      ),
    );
    return {
      shown: shown.map(({ instruction, tools, contents }) => [
        instruction,
        tools.map(({ name }) => name),
        // Gemini is not sent the ids that Recado made up.
        JSON.parse(JSON.stringify(contents, (key, value) => (key === 'id' ? undefined : value))),
      ]),
      sent: recado.gemini.asked.map(({ request }) => [
        request.systemInstruction.parts[0].text,
        request.tools[0].functionDeclarations.map(({ name }) => name),
        request.contents,
      ]),
    };
  }
  const withDashboard = test.runIf(mode !== 'real servers');

  withDashboard(
    'the prompt of every past call is the one that was sent, through recall and cuts',
    async () => {
      const guest = guestOf(recado, 'terse');
      await guest.visits('my locker code is JABUTICABA');
      await guest.change('PUT', '/profile/diet', { text: 'Vegan' });
      const session = newSession(guest.ids);
      recado.gemini.asked.length = 0;
      for (let turn = 0; turn < 12; turn++)
        await recado.api.say(session.path, `${turn} locker code ${`palavra${turn} `.repeat(30)}`);

      const { shown, sent } = await prompts(session);
      expect(new Set(sent.map(([, , contents]) => JSON.stringify(contents[0]))).size).toBeGreaterThan(1);
      expect(shown).toEqual(sent);
    },
  );

  withDashboard(
    "and so are a sub-agent's, and one whose instruction has changed with the state",
    async () => {
      const session = newSession({ app: 'hotel' });
      recado.gemini.script = (asked) => {
        if (asked.model !== 'gemini-clerk') return obeys(asked);
        return asked.results.length === 0 ? call('pay_back', { amount: 1 }) : say('Paid.');
      };
      await recado.api.say(session.path, order('clerk', { request: 'Pay.' }));
      await recado.api.request('POST', `${session.path}/messages?wait=30`, {
        text: 'hi',
        state: { vip: '!' },
      });

      const { shown, sent } = await prompts(session);
      expect(sent.at(-1)[0]).toBe('You serve guests.!');
      expect(shown).toEqual(sent);
    },
  );

  test.concurrent("an outcome has its cost, unless one of the turn's models has no price", async () => {
    const { path } = newSession({ app: 'hotel' });
    recado.gemini.script = obeys;
    expect((await recado.api.say(path, order('echo', { value: 1 }))).usage.cost).toBe(0.00014);
    expect((await recado.api.say(path, order('clerk', { request: 'Pay.' }))).usage).toEqual({
      inputTokens: 30,
      outputTokens: 15,
    });
  });

  test.concurrent('the latest feedback stands, is exported, and goes with the user', async () => {
    const session = newSession();
    const rate = (id, body) => recado.api.request('POST', `${session.path}/messages/${id}/feedback`, body);
    await recado.api.say(session.path, 'oi', 'm1');
    const feedback = { score: -1, comment: 'nul \0 and all' };

    expect((await rate('m1', { score: 1 })).status).toBe(204);
    await rate('m1', feedback);
    expect((await rate('m1', { score: 5 })).text).toMatch(/score.*must be 1 or -1/);
    expect((await rate('m2', feedback)).status).toBe(404);
    expect((await recado.api.get(`${session.path}/messages/m1`)).feedback).toEqual(feedback);
    const exported = await recado.api.get(`${session.userPath}/export`);
    expect(exported.feedback).toMatchObject([{ sessionId: session.id, messageId: 'm1', ...feedback }]);
    expect((await recado.api.request('POST', newSession().memory, exported)).status).toBe(202);

    await recado.api.request('DELETE', session.userPath);
    expect((await recado.api.get(`${session.userPath}/export`)).feedback).toBeUndefined();
  });
}
