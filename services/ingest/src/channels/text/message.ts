// What a user wrote on a channel, and how the agent is shown it. Recado's descriptions, and words that are someone else's,
// are each a text part of its own in square brackets. The profile learns only from the other parts.
import { asPlainText, type JsonObject, type Part, type Unfetched } from '@recado/contracts';
import type { Content as GivenContent, IncomingFile, Person } from '@recado/sdk';
import { clean, cut, isBlank } from '@recado/text';

export const MAX_ATTACHMENTS = 20;
const MAX_NAME_CHARS = 100;
const MAX_QUOTED_CHARS = 1_000;

type Maybe = string | null | undefined;

export type Contact = Omit<Person, 'id' | 'phoneId'>;

export interface Content extends GivenContent {
  text: string;
}

export interface Written extends Content {
  /** The channel's id for the message. */
  id: string;
  /** Where the user is one person. */
  contact?: Contact;
  /** Where the user is a group: who of them wrote. */
  from?: string;
  /** What the channel's `readQuoted` needs, if the message replies to one that must be fetched. */
  quotedSource?: string;
}

export const unreadable = (what: string): Part => ({
  text: `[An attachment, which you cannot read: ${what}]`,
});

export const unreadableFile = ({ name, kind }: IncomingFile): Part => unreadable(name ?? kind ?? 'a file');

export const isEmpty = ({ text, descriptions = [], attachments = [] }: Content): boolean =>
  isBlank(text) && descriptions.length + attachments.length === 0;

/** The parts before the attachments. A quotation that must be fetched is the last. */
const leadingTexts = ({ from, descriptions = [], quotedSource }: Written): string[] =>
  present(from && `[From ${inOneLine(from)}]\n`, ...descriptions, quotedSource && inReplyTo(undefined));

/** Each attachment starts as a line of text saying that it cannot be read. A download replaces that line. */
export function toParts(written: Written): Part[] {
  const { text, attachments = [] } = written;
  return [
    ...leadingTexts(written).map((text) => ({ text })),
    ...attachments.map(unreadableFile),
    ...(isBlank(text) ? [] : [{ text }]),
  ];
}

/** Which of `toParts` are still to be fetched. */
export function partsToFetch(written: Written): Pick<Unfetched, 'attachments' | 'quoted'> {
  const { attachments = [], quotedSource } = written;
  const first = leadingTexts(written).length;
  return {
    quoted: quotedSource ? { at: first - 1, source: quotedSource } : undefined,
    attachments: attachments
      .slice(0, MAX_ATTACHMENTS)
      .flatMap(({ source, name, mimeType, isQuoted }, index) =>
        source
          ? { at: first + index, source, name: name ?? undefined, mimeType: mimeType ?? undefined, isQuoted }
          : [],
      ),
  };
}

/** Several messages as one, such as an album's pictures. What they all repeat is kept once. */
export function merged([first, ...others]: [Written, ...Written[]]): Written {
  const all = [first, ...others];
  const isRepeated = ({ source, isQuoted }: IncomingFile): boolean =>
    Boolean(isQuoted && first.attachments?.some((known) => known.source === source));
  return {
    ...first,
    text: lines(...all.map(({ text }) => text)),
    descriptions: [...new Set(all.flatMap(({ descriptions = [] }) => descriptions))],
    attachments: [
      ...(first.attachments ?? []),
      ...others.flatMap(({ attachments = [] }) => attachments).filter((one) => !isRepeated(one)),
    ],
  };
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

export const present = (...texts: (Maybe | false)[]): string[] => texts.flatMap((text) => text || []);

export const lines = (...texts: (Maybe | false)[]): string => present(...texts).join('\n');

/** Such as `[A location: Hotel Sol, latitude -23.5, longitude -46.6]`. */
export function mention(what: string, ...details: Maybe[]): string {
  const known = present(...details).join(', ');
  return known ? `[${what}: ${known}]` : `[${what}]`;
}

export const unknownKind = (kind: Maybe): string => mention('A message of a kind that you cannot read', kind);

export const location = (at: { latitude: number; longitude: number }, ...details: Maybe[]): string =>
  mention('A location', ...details, `latitude ${at.latitude}, longitude ${at.longitude}`);

/** Words that are not the writer's own, under a heading that says what they are. */
export const quotation = (heading: string, words: Maybe): string =>
  words ? `[${heading}:\n${words.replace(/^/gm, '> ')}\n]` : `[${heading}]`;

const REPLY = 'In reply to';
const EDIT = 'The writer has edited an earlier message. The words after this replace it';

export const inReplyTo = (quoted: Maybe): string =>
  quoted ? quotation(REPLY, cut(quoted, MAX_QUOTED_CHARS)) : `[${REPLY} an earlier message]`;

export const editOf = (before: Maybe): string => quotation(EDIT, before && cut(before, MAX_QUOTED_CHARS));

/** A stored message as a later one quotes it: without what it quoted itself. */
export const asQuoted = (parts: Part[]): string =>
  lines(...parts.map(({ text }) => text).filter((text) => !isQuotation(text ?? '')));

const isQuotation = (text: string): boolean =>
  text.endsWith(']') && [REPLY, EDIT].some((heading) => text.startsWith(`[${heading}`));

export const asText = ({ descriptions = [], text }: GivenContent): string => lines(...descriptions, text);

export const quotedFiles = ({ attachments = [] }: GivenContent): IncomingFile[] =>
  attachments.map((attachment) => ({ ...attachment, isQuoted: true }));

/** Nothing in a forwarded message is its sender's own. */
export const forwarded = (content: Content, author?: Maybe): Required<Content> => ({
  text: '',
  descriptions: [quotation(author ? `Forwarded from ${inOneLine(author)}` : 'Forwarded', asText(content))],
  attachments: quotedFiles(content),
});

export const withDescriptions = <T extends Content>(content: T, ...first: (Maybe | false)[]): T => ({
  ...content,
  descriptions: present(...first, ...(content.descriptions ?? [])),
});
