// An event as a line of the inbox's conversation. Whether the user saw a reply is decided by `seenEvent`, as in the API.
import {
  type Attachment,
  type ConversationLine,
  callsOf,
  contextIn,
  type Event,
  HANDOFF,
  isJsonObject,
  marksOf,
  type Part,
  partsOf,
  type Said,
  type SaidFile,
  textOf,
} from '@recado/contracts';
import { cut } from '@recado/text';
import { fileIdIn } from '../../inputs/files.ts';
import { seenEvent } from '../../users/view.ts';

const SHOWN_CHARS = 20_000;

/** The channels put these before a user's own words. */
const DESCRIPTION = /^\[(?:An? |In reply to|Forwarded|From |Subject: |The writer has edited).*\]\n?$/s;
const FILE_NAME = /^\[A file: (.*)\]$/;

const shown = (text: string): string => (text.length > SHOWN_CHARS ? `${cut(text, SHOWN_CHARS)}…` : text);

export function linesOf(event: Event, seq: number): ConversationLine[] {
  const { by, handoffReason, handoffEnded, resumes, writer, attached, attachments } = marksOf(event);
  const logged = { seq, at: event.timestamp * 1000, by };
  if (handoffEnded) return [{ ...logged, kind: 'handback', why: handoffEnded }];
  if (handoffReason) return [{ ...logged, kind: 'handoff', reason: shown(handoffReason) }];
  const call = callsOf(event).find(({ name }) => name === HANDOFF);
  if (call) {
    const reason = isJsonObject(call.args) ? call.args.reason : undefined;
    return [{ ...logged, kind: 'handoff', reason: typeof reason === 'string' ? shown(reason) : undefined }];
  }
  if (resumes?.how === 'approved' || resumes?.how === 'refused')
    return [
      {
        ...logged,
        kind: 'decision',
        by: resumes.by,
        tool: resumes.call.name,
        isApproved: resumes.how === 'approved',
      },
    ];

  const seen = seenEvent(event);
  const { messageId, choices = [] } = seen?.customMetadata.recado ?? {};
  const said: Said = {
    ...logged,
    kind: writer === 'person' ? 'person' : 'agent',
    messageId,
    descriptions: [],
    text: shown(marksOf(event).delayReply ?? textOf(partsOf(seen ?? {}))),
    files: ((writer === 'person' ? attached : seen && attachments) ?? []).map(replyFile),
    choices: choices.map(({ label }) => label),
    ...(seen?.author === 'user' && { kind: 'user', ...sentIn(event) }),
  };
  return said.text || said.descriptions.length + said.files.length + said.choices.length > 0 ? [said] : [];
}

const replyFile = (attachment: Attachment): SaidFile => ({
  mimeType: attachment.mimeType,
  name: attachment.name,
  id: fileIdIn(attachment),
});

/** The name of the file at this place, which a channel gives in the part before it. */
export const fileNameIn = (parts: Part[], place: number): string | undefined =>
  FILE_NAME.exec(parts[place - 1]?.text ?? '')?.[1];

function sentIn(event: Event): Pick<Said, 'text' | 'descriptions' | 'files'> {
  const parts = partsOf(event);
  const isSpoken = (place: number): boolean =>
    marksOf(event).voiceNotes?.some(({ part, hasWords }) => hasWords && part === place - 1) ?? false;
  const texts: string[] = [];
  const descriptions: string[] = [];
  const files: SaidFile[] = [];
  for (const [place, part] of parts.entries()) {
    const { text, inlineData, fileData } = part;
    if (inlineData && contextIn(part) === undefined) {
      const transcript = isSpoken(place + 1) ? shown(parts[place + 1]?.text ?? '') : undefined;
      files.push({
        mimeType: inlineData.mimeType ?? '',
        name: fileNameIn(parts, place),
        transcript,
        part: place,
      });
    }
    if (fileData) descriptions.push(shown(`[A file at ${fileData.fileUri}]`));
    const namesFile = parts[place + 1]?.inlineData && fileNameIn(parts, place + 1);
    if (text && !isSpoken(place) && !namesFile)
      (DESCRIPTION.test(text) ? descriptions : texts).push(shown(text));
  }
  return { text: shown(texts.join('\n')), descriptions, files };
}
