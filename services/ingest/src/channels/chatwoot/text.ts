import { chunk } from '@recado/text';

const MAX_CHARS = 150_000;

/** By the kind of inbox. Chatwoot accepts a longer message, and then fails to pass it on. */
const MAX_CHARS_BY_INBOX = new Map([
  ['Channel::Whatsapp', 4_000],
  ['Channel::Telegram', 4_000],
  ['Channel::Line', 2_000],
  ['Channel::FacebookPage', 1_000],
  ['Channel::Instagram', 1_000],
  ['Channel::TwilioSms', 1_600],
  ['Channel::Sms', 1_600],
]);

/**
 * Chatwoot runs outgoing text as a Liquid template, which can read the account's data, and notifies whoever a
 * `mention://` link names. A space of no width breaks both. Code is no exception: `{% endraw %}` would leave it.
 */
export function chatwootMessages(text: string, inbox?: string | null): string[] {
  const inert = text.replace(/\{(?=[{%])|mention(?=:\/\/)/g, '$&\u200b');
  return chunk(inert, MAX_CHARS_BY_INBOX.get(inbox ?? '') ?? MAX_CHARS);
}
