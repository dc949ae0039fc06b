// What an operator sees on opening a span, as plain text of a bounded length.
import {
  Content,
  callsOf,
  type Event,
  type Exchange,
  type Marks,
  marksOf,
  partsOf,
  textOf,
} from '@recado/contracts';
import { cut } from '@recado/text';

export interface Detail {
  label: string;
  text: string;
}

const MAX_CHARS = 20_000;

export function excerpt(text: string): string {
  const shown = cut(text, MAX_CHARS);
  const hidden = (text.length - shown.length).toLocaleString('en');
  return shown === text ? text : `${shown}\n… and ${hidden} more characters, which an export has`;
}

export const asJson = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? String(inner) : inner), 2);

const present = (texts: Record<string, string | undefined>): Detail[] =>
  Object.entries(texts).flatMap(([label, text]) => (text ? { label, text: excerpt(text) } : []));

type Briefing = Required<NonNullable<Marks['briefing']>>;

function explained(
  { text, author, date }: Briefing['recalled'][number],
  why?: Briefing['why'][number],
): string {
  const source = `${author}, ${date}${why ? `, in ${why.sessionId}` : ''}`;
  const cause = why?.words.length
    ? `for the words ${why.words.join(', ')}`
    : 'for its meaning or its neighbours';
  return `${text}\n↳ ${source}${why ? `\n↳ score ${why.score.toFixed(2)}, ${cause}` : ''}`;
}

export function modelDetails(event: Event): Detail[] {
  const parts = partsOf(event);
  const { briefing } = marksOf(event);
  const compaction = event.actions?.compaction as { compactedContent?: unknown } | undefined;
  return present({
    Profile: briefing?.profile?.join('\n'),
    Recalled: briefing?.dropped
      ? 'Nothing: memory did not answer in time.'
      : briefing?.recalled?.map((passage, index) => explained(passage, briefing.why?.[index])).join('\n\n'),
    Summary: textOf(Content.safeParse(compaction?.compactedContent).data?.parts ?? []),
    Thoughts: parts.map(({ thought, text }) => (thought && text) || '').join(''),
    Text: textOf(parts),
    Calls: callsOf(event)
      .map(({ name }) => name)
      .join('\n'),
  });
}

export function toolDetails({ call, response, responseEvent }: Exchange): Detail[] {
  const changes = responseEvent?.actions?.stateDelta ?? {};
  const awaits = responseEvent && marksOf(responseEvent).awaits;
  // Whoever has a callback's id can give the call its result, and a tool may well return or store it.
  const written = (value: unknown): string | undefined =>
    awaits?.kind === 'callback' ? asJson(value)?.replaceAll(awaits.id, '(callback id)') : asJson(value);
  return present({
    Arguments: asJson(call.args ?? {}),
    Result: written(response?.response),
    'State changes': Object.keys(changes).length > 0 ? written(changes) : undefined,
  });
}

export const attachmentsOf = (event: Event): string[] =>
  partsOf(event).flatMap(({ inlineData, fileData }, index) => {
    const file = inlineData ?? fileData;
    if (!file) return [];
    const voiceNote = marksOf(event).voiceNotes?.find(({ part }) => part === index);
    if (!voiceNote) return file.mimeType ?? 'file';
    return `voice note, ${voiceNote.hasWords ? 'transcribed' : voiceNote.error ? 'not transcribed' : 'no words'}`;
  });
