import type { ChannelErrorCode } from '../../channels/error.ts';
import type { Adapter, Message } from '../adapter.ts';
import type { Service } from './service.ts';

type Credential = string | (() => Promise<string> | string) | undefined;

interface TwilioAdapter extends Adapter {
  accountSid: Credential;
  authToken: Credential;
  apiUrl?: string;
  webhookUrl?: unknown;
}

const ERROR_CODES: Record<number, ChannelErrorCode> = {
  21211: 'recipient-refused',
  21610: 'opted-out',
  21614: 'recipient-refused',
  30005: 'recipient-refused',
  30006: 'recipient-refused',
};
const MAX_FILES = 10;

/** Where Twilio's API sends a request for a file. */
const isFileHost = ({ protocol, host }: URL): boolean =>
  protocol === 'https:' && (host.endsWith('.twiliocdn.com') || host === 's3-external-1.amazonaws.com');

const resolved = async (credential: Credential, variable: string): Promise<string | undefined> =>
  typeof credential === 'function' ? credential() : (credential ?? process.env[variable]);

export const twilio: Service<TwilioAdapter> = {
  title: 'Twilio',
  maxChars: 1_600,
  cutsAtChars: 1_600,
  text: (text) => text,
  errorCodes: ERROR_CODES,

  // The adapter drops delivery reports. It also mistakes a picture that has no words for such a report.
  async afterWebhook(adapter, { request, response }, recado) {
    if (response.status === 401 && !adapter.webhookUrl)
      recado.log.warn(
        {},
        "A request failed Twilio's signature. Behind a proxy, give the adapter its public webhookUrl",
      );
    if (!response.ok) return undefined;
    const form = Object.fromEntries(new URLSearchParams(await request.text()));
    const {
      MessageSid: id,
      MessageStatus: status,
      ErrorCode: code,
      OptOutType: keyword,
      From: from = '',
    } = form;
    if (status === 'delivered' || status === 'read') await recado.report({ id, status });
    if (status === 'failed' || status === 'undelivered')
      await recado.report({
        id,
        status: 'failed',
        detail: `Twilio's error ${code}`,
        code: ERROR_CODES[Number(code)],
      });
    if (keyword === 'STOP' || keyword === 'START')
      await recado.consent({ from: { id: from }, isOut: keyword === 'STOP' });
    return form.SmsStatus === 'received' && !form.Body ? withoutWords(adapter, form) : undefined;
  },

  // The adapter would send the account's token to any address, and follow any redirect.
  async download({ url = '' }, adapter, { fetchFile, signal }) {
    const { origin } = new URL(adapter.apiUrl ?? 'https://api.twilio.com');
    const sid = await resolved(adapter.accountSid, 'TWILIO_ACCOUNT_SID');
    const token = await resolved(adapter.authToken, 'TWILIO_AUTH_TOKEN');
    const headers = { authorization: `Basic ${btoa(`${sid}:${token}`)}` };
    const answer =
      URL.parse(url)?.origin === origin
        ? await fetch(url, { headers, signal, redirect: 'manual' })
        : undefined;
    await answer?.body?.cancel();
    const moved = answer?.headers.get('location');
    return moved
      ? fetchFile(new URL(moved, url).href, { origins: (next) => next.origin === origin || isFileHost(next) })
      : fetchFile(url, { origins: [origin], headers });
  },
};

function withoutWords(adapter: Adapter, form: Record<string, string>): Message {
  const media = Array.from({ length: MAX_FILES }, (_, at) => ({
    url: form[`MediaUrl${at}`],
    contentType: form[`MediaContentType${at}`],
  })).filter(({ url }) => url);
  return adapter.parseMessage({
    kind: 'text',
    body: '',
    from: form.From,
    to: form.To,
    messageSid: form.MessageSid,
    media,
  });
}
