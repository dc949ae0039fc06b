// A voice note's words are logged as a text part after it, so that memory, hooks and people read them as any other words.
import { type Marks, note, type Part, type Transcript } from '@recado/contracts';

const SPOKEN =
  'The next words were spoken in a voice note. A machine wrote them down, and may have misheard.';
const UNHEARD =
  'No words could be written down from the next voice note. Unless you can hear it yourself, say so, and ask the user to write.';

export const isVoiceNote = ({ inlineData }: Part): boolean => /^\s*audio\//i.test(inlineData?.mimeType ?? '');

/** A message's parts as they are logged, and the mark that tells a transcript from what was typed. */
export function withTranscripts(
  sent: Part[],
  transcripts: Transcript[] = [],
): { parts: Part[] } & Pick<Marks, 'voiceNotes'> {
  const parts: Part[] = [];
  const voiceNotes: Marks['voiceNotes'] = [];
  for (const part of sent) {
    parts.push(part);
    const transcript = isVoiceNote(part) && transcripts[voiceNotes.length];
    if (!transcript) continue;
    const { text, ...how } = transcript;
    voiceNotes.push({ ...how, part: parts.length - 1, hasWords: Boolean(text) });
    if (text) parts.push({ text });
  }
  return { parts, voiceNotes: voiceNotes.length > 0 ? voiceNotes : undefined };
}

/** The reverse of `withTranscripts`. */
export function withoutTranscripts(
  logged: Part[],
  { voiceNotes = [] }: Marks,
): { parts: Part[]; transcripts: Transcript[] } {
  return {
    parts: logged.filter(
      (_, index) => !voiceNotes.some(({ part, hasWords }) => hasWords && index === part + 1),
    ),
    transcripts: voiceNotes.map(({ part, hasWords, ...how }) => ({
      ...how,
      text: (hasWords && logged[part + 1]?.text) || undefined,
    })),
  };
}

/** Every model is shown the words in place of the sound. Where there are none, the sound stays for one that can hear. */
export const withVoiceNotesTold = (logged: Part[], { voiceNotes }: Marks): Part[] =>
  logged.flatMap((part, index): Part[] => {
    const voiceNote = voiceNotes?.find((marked) => marked.part === index);
    if (!voiceNote) return [part];
    return voiceNote.hasWords ? [note(SPOKEN)] : [note(UNHEARD), part];
  });
