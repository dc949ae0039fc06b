// What the tests of reaching people do on WhatsApp.
import { say, unique } from '@recado/testing';
import { expect } from 'vitest';
import { obeys } from '../behaviour/recado.ts';
import { post } from './post.ts';

/** The words that a person got. A template is its name and its params. */
export const read = ({ received }) =>
  received
    .filter(({ file }) => !file)
    .map(
      ({ text, interactive, template }) =>
        text?.body ??
        interactive?.body.text ??
        [
          'template',
          template.name,
          ...(template.components?.[0].parameters ?? []).map(({ text }) => text),
        ].join(' '),
    );

/** Runs the tool that a message orders, and repeats any other. */
export const echoOrObey = (asked) =>
  /^\w+ \{/.test(asked.message) ? obeys(asked) : say(`re: ${asked.message}`);

export const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

export function whatsAppUsers(recado, whatsapp, app = 'shop') {
  const userPath = (user) => `/v1/apps/${app}/users/${encodeURIComponent(user)}`;
  const sessionPath = (user, session = user) => `${userPath(user)}/sessions/${encodeURIComponent(session)}`;

  async function settle(...entries) {
    if (entries.length > 0)
      expect(
        (await post(recado, `${app}/channels/whatsapp`, whatsapp, whatsapp.batch(...entries))).status,
      ).toBe(200);
    return recado.api.settled();
  }

  return {
    userPath,
    sessionPath,
    settle,
    writes: (person, body) => settle(whatsapp.message(person, { text: { body } })),
    /** Posts the statuses of what was sent. */
    report: () => settle(...whatsapp.reports.splice(0)),
    /** Gives the path of the trigger's message, once all work is done. */
    async trigger(session, text, fields = {}) {
      const { id = unique('trigger') } = fields;
      expect(
        (await recado.api.request('POST', `${session}/triggers`, { id, text, ...fields })).status,
      ).toBeLessThan(300);
      await settle();
      return `${session}/messages/${id}`;
    },
    deliveryOf: async (message) => (await recado.api.get(message)).delivery,
    isOptedOut: async (user) => (await recado.api.get(`${userPath(user)}/opt-out`)).optedOut,
  };
}
