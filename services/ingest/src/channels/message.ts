// What a user wrote on a channel, and how the agent is shown it.
import { asPlainText, type JsonObject, type Part, type Unfetched } from '@recado/contracts';
import { clean, cut, isBlank } from '@recado/text';

const MAX_ATTACHMENTS = 20;
const MAX_NAME_CHARS = 100;
const MAX_QUOTED_CHARS = 1_000;

type Maybe = string | null | undefined;

export interface Attachment {
  /** The file's name. If it has none, the model is shown its `kind`, such as `image`. */
  name?: Maybe;
  kind?: Maybe;
  mimeType?: Maybe;
  /** What the channel's `download` needs. Without it, the model is only told that there is a file. */
  source?: Maybe;
}

export interface Contact {
  name?: Maybe;
  phone?: Maybe;
}

export interface Written {
  /** The channel's id for the message. */
  id: string;
  text: string;
  attachments?: Attachment[];
  /** Where the user is one person. */
  contact?: Contact;
  /** Where the user is a group: who of them wrote. */
  from?: string;
}

export const unreadable = (what: string): Part => ({
  text: `[An attachment, which you cannot read: ${what}]`,
});

/** Each attachment starts as a line of text saying that it cannot be read. A download replaces that line. */
export function toParts({ text, attachments = [], from }: Written): Part[] {
  return [
    ...(from ? [{ text: `[From ${inOneLine(from)}]\n` }] : []),
    ...attachments.map(({ name, kind }) => unreadable(name ?? kind ?? 'a file')),
    ...(isBlank(text) ? [] : [{ text }]),
  ];
}

export function attachmentsToFetch({ attachments = [], from }: Written): Unfetched['attachments'] {
  return attachments
    .slice(0, MAX_ATTACHMENTS)
    .flatMap(({ source, name, mimeType }, index) =>
      source
        ? { at: index + (from ? 1 : 0), source, name: name ?? undefined, mimeType: mimeType ?? undefined }
        : [],
    );
}

/** Tools and the instruction read the contact from the user's state. What is not known is left as it was. */
export function contactState({ name, phone }: Contact = {}): JsonObject | undefined {
  const known = Object.entries({ 'user:contactName': name, 'user:contactPhone': phone })
    .map(([key, value]) => [key, inOneLine(value ?? '')])
    .filter(([, value]) => value);
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}

/** Users choose their own names, and a name may be put in the model's instruction, so it is sanitised. */
const inOneLine = (name: string): string =>
  cut(asPlainText(clean(name)).replace(/[\s\p{Cc}]+/gu, ' '), MAX_NAME_CHARS).trim();

export const lines = (...texts: (Maybe | false)[]): string => texts.filter(Boolean).join('\n');

/** Such as `[A location: Hotel Sol, latitude -23.5, longitude -46.6]`. */
export function mention(what: string, ...details: Maybe[]): string {
  const known = details.filter(Boolean).join(', ');
  return known ? `[${what}: ${known}]` : `[${what}]`;
}

export const location = (at: { latitude: number; longitude: number }, ...details: Maybe[]): string =>
  mention('A location', ...details, `latitude ${at.latitude}, longitude ${at.longitude}`);

export const inReplyTo = (quoted: Maybe): string =>
  quoted
    ? `[In reply to]\n${cut(quoted, MAX_QUOTED_CHARS).replace(/^/gm, '> ')}\n`
    : '[In reply to an earlier message]';
