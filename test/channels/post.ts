import { Api, unique } from '@recado/testing';

/** Posts as a channel does: signed, and with no key. */
export function post(recado, path, standIn, payload, sign = (body) => standIn.sign(body)) {
  // The spaces would be lost if the signature were checked over anything but the raw body.
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload, null, 1);
  return new Api(recado.api.url).request('POST', `/v1/apps/${path}`, body, sign(body));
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
