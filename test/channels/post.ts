import { Api, unique } from '@recado/testing';
import { expect } from 'vitest';

/** Posts as a channel does: signed, and with no key. */
export function post(recado, path, standIn, payload, sign = (body) => standIn.sign(body)) {
  // The spaces would be lost if the signature were checked over anything but the raw body.
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload, null, 1);
  return new Api(recado.api.url).request('POST', `/v1/apps/${path}`, body, sign(body));
}

export const ADMIN_KEY = 'admin-key';
const DEAD_LETTERS = '/v1/admin/dead-letters';

export const deadLettersOf = async ({ api }) =>
  (await new Api(api.url, ADMIN_KEY).get(DEAD_LETTERS)).deadLetters;

export async function retryDeadLetters({ api }) {
  await new Api(api.url, ADMIN_KEY).request('POST', `${DEAD_LETTERS}/retry`, { all: true });
  expect((await api.settled()).deadLetters).toBe(0);
}

export async function dismissDeadLetters({ api }) {
  await new Api(api.url, ADMIN_KEY).request('POST', `${DEAD_LETTERS}/dismiss`, { all: true });
  expect((await api.settled()).deadLetters).toBe(0);
}

let lastTs = 0;

export const slackMessage = (text, fields = {}) => ({
  type: 'message',
  user: unique('U'),
  channel: unique('D'),
  channel_type: 'im',
  ts: `1760000000.${String(++lastTs).padStart(6, '0')}`,
  text,
  ...fields,
});
